// Round robins in groups, and then a knockout of the first two of each.

import { bestFirst, deal, range } from "../lists.js";
import { allSides, asRound, hasUnfinished, isOut, lastRound } from "../state.js";
import { firstRound, laterRounds, progress, roundsFor, seedLine } from "./brackets.js";
import { pairsIn, restInFirstRound, ROUND_ROBIN, roundRobinRounds } from "./round-robin.js";

const USUAL_SIZE = 4;
const SMALLEST = 3;
const GO_ON = 2;

/** No group is larger than was asked, unless one would be too small. @param {TournamentState} tournament */
function groupsOf(tournament) {
  const sides = allSides(tournament);
  const asked = Math.ceil(sides.length / (tournament.terms.group_size ?? USUAL_SIZE));
  return deal(sides, Math.min(asked, Math.floor(sides.length / SMALLEST)));
}

/** @param {TournamentState} tournament */
function treeOf(tournament) {
  const groups = groupsOf(tournament);
  const groupRounds = roundRobinRounds(groups[0].length);
  return { first: groupRounds + 1, final: groupRounds + roundsFor(GO_ON * groups.length) };
}

/** Each group's sides, the best first. The draw settles what the tie-breaks leave. @param {TournamentState} tournament */
function tablesOf(tournament) {
  const { first } = treeOf(tournament);
  const matches = tournament.matches.filter((match) => match.round < first);
  const inGroups = ROUND_ROBIN.merits({ ...tournament, matches });
  return groupsOf(tournament).map((group) => bestFirst(group, (side) => inGroups[side]));
}

/** By seed. Winners have the byes, and each runner-up is in the other half from their group's winner. @param {TournamentState} tournament */
function qualifiersOf(tournament) {
  const through = tablesOf(tournament).map((table) => table.filter((side) => !isOut(tournament, side)));
  const line = seedLine(GO_ON * through.length);
  const isInTopHalf = (/** @type {number} */ seed) => line.indexOf(seed) < line.length / 2;
  const bySeed = through.map((table) => table.at(0));
  const free = range(GO_ON * through.length).slice(through.length);
  for (const [group, table] of through.entries()) {
    const firstInOtherHalf = free.findIndex((seed) => isInTopHalf(seed) !== isInTopHalf(group));
    const [seed] = free.splice(firstInOtherHalf, 1);
    bySeed[seed] = table.at(1);
  }
  return bySeed;
}

/** @param {TournamentState} tournament */
function pairings(tournament) {
  const tree = treeOf(tournament);
  const round = lastRound(tournament) + 1;
  if (round > tree.first) return laterRounds(tournament, tree);
  if (hasUnfinished(tournament)) return [];
  if (round === tree.first) return firstRound(round, qualifiersOf(tournament));
  const pairs = groupsOf(tournament).flatMap((group) => pairsIn(round, group));
  return asRound(round, pairs);
}

/** How far a side got in the knockout, or else its place in its group. @param {TournamentState} tournament */
function merits(tournament) {
  const places = new Map(tablesOf(tournament).flatMap((table) => table.map((side, place) => [side, place])));
  const inKnockout = progress(tournament, treeOf(tournament));
  return inKnockout.map(([reached, third], side) => [reached, reached ? third : -Number(places.get(side))]);
}

/** @type {TournamentFormat} */
export const GROUPS = {
  pairings,
  merits,
  vacancies: (tournament) => restInFirstRound(tournament, pairings),
  pairsByScores: true,
};
