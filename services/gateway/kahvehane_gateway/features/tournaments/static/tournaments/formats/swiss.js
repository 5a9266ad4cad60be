// Swiss. Each round is the cheapest matching, in which a gap between two sides' wins costs its square.

import { range, sum } from "../lists.js";
import { allSides, hasUnfinished, lastRound, matchesOf, remainingSides, winsIn } from "../state.js";
import { cheapestMatching } from "./blossom.js";
import { roundsFor } from "./brackets.js";
import { asNextRound, BYE, costsAmong, meetingsIn, withBye } from "./matching.js";
import { gamePoints } from "./swiss-tables.js";
import { inFirstHalf } from "./vacancies.js";

/** @typedef {import("./blossom.js").Costs} Costs */

const SMALL_FIELD = 8;
const WINS_OF_BYE = -1; // fewer than any side has

/** @param {TournamentState} tournament */
const roundsOf = ({ terms, drawn }) => Math.min(terms.rounds || roundsFor(drawn) + 1, drawn - 1);

/** None either if somebody would have to meet an opponent, or have a bye, for the second time. @param {TournamentState} tournament */
function pairings(tournament) {
  const roundsLeft = roundsOf(tournament) - lastRound(tournament);
  if (hasUnfinished(tournament) || roundsLeft < 1) return [];
  const playing = remainingSides(tournament);
  if (playing.length < 2) return [];
  const wins = winsIn(tournament);
  const meetings = meetingsIn(tournament);
  const nodes = withBye(playing);
  const costs = costsAmong(tournament, nodes, (one, other) => {
    const gap = wins[one] - (other === BYE ? WINS_OF_BYE : wins[other]);
    return meetings(one, other) ? null : gap ** 2;
  });
  const matching = cheapestThatLeavesRoom(costs, roundsLeft - 1) ?? cheapestMatching(costs) ?? [];
  return asNextRound(tournament, nodes, matching, wins);
}

/** In a small field the cheapest matching can leave a later round with none, so all are tried in turn. @param {Costs} costs @param {number} roundsAfter */
function cheapestThatLeavesRoom(costs, roundsAfter) {
  if (costs.length > SMALL_FIELD) return undefined;
  const totalOf = (/** @type {number[][]} */ matching) =>
    matching.reduce((total, [one, other]) => total + (costs[one][other] ?? 0n), 0n);
  const all = matchingsOf(range(costs.length), costs);
  const cheapestFirst = all.toSorted((one, other) => Number(totalOf(one) - totalOf(other)));
  return cheapestFirst.find((matching) => leavesRoom(matching, all, roundsAfter));
}

/** Whether so many of the `others` can follow it, with no pair twice. @param {number[][]} matching @param {number[][][]} others @param {number} rounds @returns {boolean} */
function leavesRoom(matching, others, rounds) {
  if (!rounds) return true;
  const used = new Set(matching.map(String));
  const possible = others.filter((other) => !other.some((pair) => used.has(String(pair))));
  return possible.some((next, n) => leavesRoom(next, possible.slice(n + 1), rounds - 1));
}

/** Every perfect matching. @param {number[]} vertices @param {Costs} costs @returns {number[][][]} */
function matchingsOf(vertices, costs) {
  if (!vertices.length) return [[]];
  const [first, ...others] = vertices;
  const opponents = others.filter((other) => costs[first][other] !== null);
  return opponents.flatMap((opponent) => {
    const rest = others.filter((other) => other !== opponent);
    return matchingsOf(rest, costs).map((matching) => [[first, opponent], ...matching]);
  });
}

/** Wins, then Buchholz: the sum of the opponents' wins. @param {TournamentState} tournament */
function merits(tournament) {
  const wins = winsIn(tournament);
  return allSides(tournament).map((side) => {
    const opponents = matchesOf(tournament, side).flatMap((match) => match.sides.filter((other) => other !== side));
    return [wins[side], sum(opponents.map((opponent) => wins[opponent]))];
  });
}

/** Wins, then the game's own points. @param {TournamentState} tournament */
function meritsOfPairs(tournament) {
  const points = gamePoints(tournament);
  return winsIn(tournament).map((wins, side) => [wins, points[side]]);
}

/** @type {TournamentFormat} */
export const SWISS = {
  pairings,
  merits,
  vacancies: (tournament) => inFirstHalf(tournament, roundsOf(tournament)),
  hasTiebreaks: true,
};

/** @type {TournamentFormat} */
export const SWISS_OF_PAIRS = { ...SWISS, merits: meritsOfPairs };
