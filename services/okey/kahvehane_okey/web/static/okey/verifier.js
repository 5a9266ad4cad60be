// Okey's part in the verifier.

import { t, tn } from "../common/words.js";
import { registerVerifier } from "../fairness/games.js";
import { checkDeals, CLASSIC } from "./evidence.js";
import { OKEY_RULES } from "./legality.js";

/** @type {LuckWords} */
export const DEAL_WORDS = {
  checked: t("Every deal and draw comes from the committed seed."),
  list: t("The deals, by hand"),
  fixedBeforePlay: (n) =>
    tn(
      "Yes: the deal and every draw were fixed before play, and the server could not choose them.",
      "Yes: all {n} deals and every draw were fixed before play, and the server could not choose them.",
      n,
    ),
  fromTheSeed: (n) =>
    tn(
      "Yes: the deal and every draw in this record come from its committed seed.",
      "Yes: all {n} deals and every draw in this record come from its committed seed.",
      n,
    ),
  faults: {
    deal: (n) => t("No: hand {n} was not dealt as the seed gives.", { n }),
    draw: (n) => t("No: in hand {n} somebody had a tile that the deal did not give them.", { n }),
    shown: (n) => t("No: in hand {n} you were shown tiles that the seed does not give.", { n }),
  },
};

registerVerifier("okey", {
  checkLuck: (...parts) => checkDeals(CLASSIC, ...parts),
  rules: OKEY_RULES,
  words: DEAL_WORDS,
});
