// What Swiss and `lives` share: a round is the cheapest perfect matching of those who play.

import { noble } from "../../vendor/noble.js";
import { bestFirst } from "../lists.js";
import { asRound, lastRound } from "../state.js";

/** @typedef {import("./blossom.js").Costs} Costs */

/** Stands for the opponent of a side that has none. */
export const BYE = -1;
const TIEBREAK_BYTES = 5;
const ABOVE_ALL_TIEBREAKS = 2n ** 48n; // more than the sum of 128 of them

const encoder = new TextEncoder();
const hashOf = (/** @type {string} */ text) => noble.sha256(encoder.encode(text));

/** @param {number[]} playing */
export const withBye = (playing) => (playing.length % 2 ? [...playing, BYE] : playing);

/** Gives how often two sides have met, or how often one has had a bye. @param {TournamentState} tournament */
export function meetingsIn(tournament) {
  /** @type {number[][]} */
  const opponents = tournament.sides.map(() => []);
  for (const { sides } of tournament.matches) {
    for (const side of sides) opponents[side].push(sides.find((other) => other !== side) ?? BYE);
  }
  return (/** @type {number} */ side, /** @type {number} */ other) =>
    opponents[side].filter((each) => each === other).length;
}

/**
 * The costs in the next round, by the places of two sides in `nodes`. `costOf` gives null if they cannot meet.
 * Seeded sides are kept apart in the first round. A tie-break from the draw leaves one cheapest matching.
 * @param {TournamentState} tournament @param {number[]} nodes @param {(one: number, other: number) => number | null} costOf
 */
export function costsAmong(tournament, nodes, costOf) {
  const round = lastRound(tournament) + 1;
  const salt = noble.bytesToHex(hashOf(`${round}|${tournament.sides.flat().join(",")}`));
  const isKeptApart = (/** @type {number} */ side) => round === 1 && side !== BYE && side < tournament.seeded;
  /** @type {Costs} */
  const costs = nodes.map(() => nodes.map(() => null));
  for (const [row, one] of nodes.entries()) {
    for (const [column, other] of nodes.entries()) {
      const cost = row < column ? costOf(one, other) : null;
      if (cost === null) continue;
      const forSeeds = Number(isKeptApart(one) && isKeptApart(other));
      // The 1 keeps the result above zero, and adds the same to every matching.
      costs[row][column] = BigInt(1 + cost + forSeeds) * ABOVE_ALL_TIEBREAKS - tiebreakOf(salt, one, other);
      costs[column][row] = costs[row][column];
    }
  }
  return costs;
}

/** @param {string} salt @param {number} one @param {number} other */
function tiebreakOf(salt, one, other) {
  const bytes = hashOf(`${salt}|${one}|${other}`).subarray(0, TIEBREAK_BYTES);
  return BigInt(bytes.reduce((number, byte) => 256 * number + byte, 0));
}

/**
 * The highest scores come first, and the bye last. `matching` has places in `nodes`, the lower first.
 * @param {TournamentState} tournament @param {number[]} nodes @param {number[][]} matching @param {number[]} scores by side
 */
export function asNextRound(tournament, nodes, matching, scores) {
  const tables = matching.map((pair) => pair.map((n) => nodes[n]).filter((side) => side !== BYE));
  const pairs = tables.filter((sides) => sides.length === 2);
  const byes = tables.filter((sides) => sides.length === 1);
  const ordered = bestFirst(pairs, ([one, other]) => [scores[one] + scores[other], -one]);
  return asRound(lastRound(tournament) + 1, [...ordered, ...byes]);
}
