// A play in writing, as its player numbers the points: "24/18*, 13/9".

import { t, tn } from "../common/words.js";
import { after, BAR, hits, landing, OFF } from "./rules.js";

/** @param {number} point */
const spot = (point) => (point === BAR ? t("bar") : point === OFF ? t("off") : point);

/** A star marks each hit. @param {Move[]} moves @param {Position} [from] the position before them, which hits need */
export function written(moves, from) {
  const words = moves.map((move, n) => {
    const isHit = from && hits(moves.slice(0, n).reduce(after, from), move);
    return `${spot(move[0])}/${spot(landing(move))}${isHit ? "*" : ""}`;
  });
  return words.join(", ");
}

/** The higher die first, as on the board. @param {number[]} dice */
export const writtenRoll = (dice) => `${Math.max(...dice)}-${Math.min(...dice)}`;

/** @param {CubeAction} action */
export const cubeActionName = (action) =>
  ({ roll: t("No double"), double: t("Double"), take: t("Take"), drop: t("Pass") })[action];

/** What follows a score: "/3". Nothing once the match is won, as a mars can take a score past its length. @param {Match} match @param {number} seat */
export const outOf = ({ score, length }, seat) => (score[seat] < length ? `/${length}` : "");

/** @param {NonNullable<Match["won"]>} won */
export function howWon(won) {
  const points = tn("{n} point", "{n} points", won.points);
  return {
    single: points,
    mars: t("Mars! {points}", { points }),
    katmerli_mars: t("Katmerli mars! {points}", { points }),
    resigned: t("By resignation, {points}", { points }),
    dropped: t("The double was passed, {points}", { points }),
  }[won.how];
}
