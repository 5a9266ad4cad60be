// Where a review comes from: a table, or an imported match.

import { withBase } from "../../common/base-path.js";

/** @param {ReviewSource} source */
export const replayAddress = (source) =>
  withBase(source.table ? `/t/${source.table}/replay` : `/tavla/imports/${source.import}`);

/** @param {ReviewSource} source */
export const reviewPath = (source) =>
  source.table
    ? `/api/tables/${encodeURIComponent(source.table)}/review`
    : `/api/tavla/imports/${encodeURIComponent(source.import ?? "")}/review`;

/** @param {ReviewedTurn} turn */
export const isAnswer = (turn) => ["take", "drop"].includes(turn.cube_decision?.chosen ?? "");

/** What the player had before them. @param {ReviewedTurn} turn @param {number} length @returns {Situation} */
export function situationOf(turn, length) {
  const { score, sides, seat, cube } = turn;
  return {
    length,
    score,
    sides,
    mover: isAnswer(turn) ? 1 - seat : seat,
    dice: turn.cube_decision ? null : turn.dice,
    cube: cube?.value,
    owner: cube?.owner,
    crawford: cube?.crawford,
  };
}
