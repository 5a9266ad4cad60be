// One player's hand in sum: luck beside play, and the decisions that mattered.

import { byId, element, setText } from "../../common/dom.js";
import { sizeName } from "../../common/reviews.js";
import { t, tn } from "../../common/words.js";
import { getsTile } from "./choices.js";
import { changeText } from "./figures.js";
import { reasonName } from "./reasons.js";

/** @typedef {ReviewedDecision & {mistake: Api["Mistake"]}} Flagged */
/** @typedef {import("./figures.js").Ruleset} Ruleset */

/** No bar is drawn to a smaller scale, so that a quiet hand looks quiet. */
const FULL_BAR = { okey: 0.3, yuzbir: 60 };

/** @param {Flagged} decision */
export const lossOf = ({ mistake }) => mistake.advice.options[mistake.played].loss;

/** The player's own, the costliest first. @param {ReviewedDecision[]} decisions */
export function mistakesAmong(decisions) {
  const own = /** @type {Flagged[]} */ (decisions.filter((each) => each.mistake && each.is_own !== false));
  return own.sort((a, b) => lossOf(b) - lossOf(a));
}

/** @param {Api["SeatInHand"]} sums @param {number} own how many decisions the player made */
function headline({ deal, draws, play, mistakes }, own) {
  if (!own) return t("No decisions to judge in this hand");
  if (!mistakes) return t("A hand without a mistake");
  return Math.abs(deal + draws) >= Math.abs(play)
    ? t("Luck counted for more than mistakes")
    : t("Mistakes counted for more than luck");
}

/** @param {Api["ReviewedHand"]} hand @param {number} seat @param {ReviewedDecision[]} decisions the seat's @param {string[]} names @param {Ruleset} game */
export function drawSummary(hand, seat, decisions, names, game) {
  const sums = hand.seats[seat];
  const own = decisions.filter((each) => each.is_own !== false).length;
  const others = decisions.length - own;
  setText(byId("verdict"), headline(sums, own));
  const counts = [tn("{n} decision", "{n} decisions", own), tn("{n} mistake", "{n} mistakes", sums.mistakes)];
  const ending = hand.finisher === null ? [] : [t("{name} finished", { name: `\u2068${names[hand.finisher]}\u2069` })];
  setText(byId("verdict-detail"), [`\u2068${names[seat]}\u2069: ${counts.join(", ")}`, ...ending].join(" · "));
  byId("not-own").hidden = !others;
  setText(
    byId("not-own"),
    tn(
      "The clock or the computer made {n} decision for this player. It is not counted.",
      "The clock or the computer made {n} decisions for this player. They are not counted.",
      others,
    ),
  );
  const parts = /** @type {const} */ (["deal", "draws", "play"]);
  const scale = Math.max(FULL_BAR[game], ...parts.map((part) => Math.abs(sums[part])));
  for (const part of parts) {
    const bar = element("span", sums[part] < 0 ? "lost" : "gained");
    bar.style.width = `${(50 * Math.abs(sums[part])) / scale}%`;
    byId(`share-${part}`).replaceChildren(
      element("span", "scale", bar),
      element("b", "", changeText(sums[part], game)),
    );
  }
}

/** @param {Flagged} decision */
export const sizeBadge = ({ mistake }) => element("span", `size ${mistake.size}`, sizeName(mistake.size));

/** @param {Flagged} decision */
export const turnName = (decision) =>
  getsTile(decision) ? t("Turn {n}, draw or take", { n: decision.turn }) : t("Turn {n}, discard", { n: decision.turn });

/** @param {Flagged} decision @param {Ruleset} game @param {boolean} hidesAnswer a reason's name would give it away */
export function mistakeRow(decision, game, hidesAnswer) {
  const title = hidesAnswer ? "" : reasonName(decision.mistake.reason);
  const what = element("span", "", title, element("small", "", sizeBadge(decision), " ", turnName(decision)));
  return element("button", "", what, element("b", "", changeText(-lossOf(decision), game)));
}
