// The score of a hand, and the penalty for a discard. The twin of the referee's `scoring`.

import { sideOf } from "../okey/sight.js";
import { faceOf, isPlayable, numberOf, sum } from "./melds.js";
import { okeyOn } from "./sight.js";

export const PENALTY = 101;

/** For a discard that does not finish. @param {Felt101} felt @param {Tile} tile @returns {Penalty | null} */
export function discardPenalty(felt, tile) {
  if (tile === okeyOn(felt)) return "okey_discarded";
  return isPlayable(felt.melds, tile, okeyOn(felt)) ? "playable_discarded" : null;
}

/** @param {Felt101} felt as it was before the finishing discard @param {number} finisher @param {Tile} lastTile */
export function doublingsOf(felt, finisher, lastTile) {
  /** @type {Doubling[]} */
  const doublings = [];
  if (lastTile === okeyOn(felt)) doublings.push("okey");
  if (felt.openings[finisher]?.by === "pairs") doublings.push("pairs");
  if (felt.has_just_opened && felt.openings.filter(Boolean).length === 1) doublings.push("elden");
  return doublings;
}

/** @param {Tile[]} rack @param {Tile} okey */
export const rackSum = (rack, okey) => sum(rack.map((tile) => (tile === okey ? 0 : numberOf(faceOf(tile, okey)))));

/** @param {Felt101} felt @param {Tile[][]} racks @param {number | null} finisher @param {Doubling[]} doublings @returns {HandScored} */
export function scoreHand(felt, racks, finisher, doublings) {
  const okey = okeyOn(felt);
  const scores = racks.map((rack, seat) => {
    const basis = basisOf(felt, seat, finisher);
    const left = rackSum(rack, okey);
    const points = { finished: -101, partner_finished: 0, unopened: 202, melds: left, pairs: 2 * left }[basis];
    const okeysKept = basis === "melds" || basis === "pairs" ? rack.filter((tile) => tile === okey) : [];
    const penalties = felt.penalties[seat].concat(okeysKept.map(() => "okey_kept"));
    const fed = felt.fed[seat];
    const total = points * 2 ** doublings.length + PENALTY * penalties.length + fed;
    return { points: total, basis, penalties, ...(fed ? { fed } : {}) }; // as it is stored
  });
  return { type: "hand_scored", finisher, doublings, scores };
}

/** @param {Felt101} felt @param {number} seat @param {number | null} finisher @returns {Score["basis"]} */
function basisOf(felt, seat, finisher) {
  if (seat === finisher) return "finished";
  if (sideOf(seat, felt.options.partners).includes(finisher ?? -1)) return "partner_finished";
  return felt.openings[seat]?.by ?? "unopened";
}
