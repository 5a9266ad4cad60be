// A situation, and the API's form of it, which is always as the mover sees it.

import { t } from "../../common/words.js";
import { seenBy } from "../match.js";
import { CHECKERS } from "../rules.js";

export const LONGEST_MATCH = 25;
export const HIGHEST_CUBE = 4096;

/** @param {Situation} situation @returns {AskedPosition} */
export function asked({ sides, mover, dice, length, score, cube, owner = null, crawford = false, jacoby, beavers }) {
  const [own, other] = seenBy(sides, mover);
  const needed = [mover, 1 - mover].map((seat) => Math.min(LONGEST_MATCH, length - score[seat]));
  return {
    mover: own,
    opponent: other,
    dice,
    away: length ? needed : null,
    cube: cube ?? null,
    owner: owner === null ? null : owner === mover ? "mover" : "opponent",
    crawford,
    jacoby: !!jacoby,
    beavers: !!beavers,
  };
}

/** With the mover in `seat`, and the shortest match that has this score. @param {AskedPosition} position @param {number} seat @returns {Situation} */
export function situationFrom({ mover, opponent, dice, away, cube, owner, crawford }, seat) {
  const length = Math.max(...(away ?? [0]));
  const scores = (away ?? [0, 0]).map((needed) => length - needed);
  return {
    sides: seenBy([mover, opponent], seat),
    mover: seat,
    dice,
    length,
    score: seat ? scores.reverse() : scores,
    cube: cube ?? undefined,
    owner: owner === null ? null : owner === "mover" ? seat : 1 - seat,
    crawford,
  };
}

export const doubledNote = () => t("The id has a double on offer. The analysis is from the doubler's side, before it.");

/** Why it cannot be shown on a board, if it cannot. @param {Situation} situation */
export function whyImpossible({ sides, cube = 1, dice, length, score, crawford }) {
  if (sides.some((side) => side.reduce((a, b) => a + b) > CHECKERS)) return t("A side has more than 15 checkers.");
  if (sides[0].slice(0, 24).some((count, n) => count && sides[1][23 - n])) return t("Both sides are on one point.");
  if (cube > HIGHEST_CUBE || dice?.some((die) => !(die >= 1 && die <= 6))) return t("The cube or the dice are wrong.");
  if (crawford && !score.includes(length - 1)) return t("It is the Crawford game, but nobody needs exactly one point.");
  return null;
}

/** Why there is nothing to analyse, if there is not. @param {Situation} situation */
export function whyOver({ sides, length, score }) {
  if (!sides.every((side) => side.some(Boolean))) return t("Each side needs a checker on the board.");
  if (length && Math.max(...score) >= length) return t("At this score the match is over.");
  return null;
}
