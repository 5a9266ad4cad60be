// The chat's ready-made lines, which each reader sees in their own language.

import { t } from "../common/words.js";

/** @typedef {{number: number, player: string, at: number, text: string, phrase: string | null, remark?: string | null}} Line */

/** @type {Record<string, string>} */
export const PHRASES = {
  good_game: t("Have a good game"),
  well_played: t("Well played"),
  good_luck: t("Good luck"),
  unlucky: t("Bad luck"),
  thanks: t("Thank you"),
  tea: t("The tea is on me"),
};

/** @type {Record<string, string>} */
export const REMARKS = {
  order_tea: t("Tea for the table!"),
  order_coffee: t("Coffee for the table!"),
  order_soda: t("Soda for the table!"),
  beginners_luck: t("Beginner's luck!"),
  cold_tea: t("Come on, the tea is getting cold"),
  come_back: t("Come back when you have learnt!"),
  come_on_bones: t("Come on, bones!"),
  no_fixing: t("No fixing the dice!"),
  smell_a_mars: t("I smell a mars"),
  bad_tiles: t("The tiles just will not come!"),
  no_stealing: t("No pinching tiles!"),
  one_away: t("One tile to go!"),
};

export const REMARKS_OF_ANY_GAME = ["beginners_luck", "cold_tea", "come_back"];

/** @param {Line} line */
export const wordsOf = (line) =>
  line.phrase ? (PHRASES[line.phrase] ?? "…") : (REMARKS[line.remark ?? ""] ?? line.text);

/** What the line orders for the table, if anything. @param {Line} line */
export const drinkOf = (line) => line.remark?.match(/^order_(tea|coffee|soda)$/)?.[1];
