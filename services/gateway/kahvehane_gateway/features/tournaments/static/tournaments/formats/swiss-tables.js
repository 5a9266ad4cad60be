// Swiss at tables of more than two. People of like totals sit together, seldom in the same company.

import { bestFirst, deal, sum } from "../lists.js";
import {
  allSides,
  asRound,
  hasUnfinished,
  inRound,
  lastRound,
  matchesOf,
  rankIn,
  remainingSides,
  winnerOf,
} from "../state.js";
import { roundsFor } from "./brackets.js";
import { inFirstHalf } from "./vacancies.js";

/** What it costs to seat a side with these others. @typedef {(side: number, company: number[]) => number} Cost */

const FEWEST_ROUNDS = 3;
const COST_OF_MEETING_AGAIN = 50; // as much as a gap of seven points
/** How far up or down somebody is moved in one exchange. */
const TABLES_APART = 3;

/** @param {TournamentState} tournament */
const roundsOf = ({ terms, drawn }) => terms.rounds || Math.max(FEWEST_ROUNDS, Math.ceil(roundsFor(drawn) / 2) + 1);

/** Tables differ in size by one at most. @param {TournamentState} tournament */
function pairings(tournament) {
  const round = lastRound(tournament) + 1;
  if (hasUnfinished(tournament) || round > roundsOf(tournament)) return [];
  const playing = remainingSides(tournament);
  if (playing.length < 2) return [];
  const asDrawn = deal(playing, Math.ceil(playing.length / tournament.terms.seats));
  if (round === 1) return asRound(round, asDrawn);
  const bySide = merits(tournament);
  const unseated = bestFirst(playing, (side) => bySide[side]);
  const tables = asDrawn.map((table) => unseated.splice(0, table.length));
  exchangeSeats(tables, costOfCompany(tournament));
  return asRound(round, tables);
}

/** @param {TournamentState} tournament @returns {Cost} */
function costOfCompany(tournament) {
  const totals = placePoints(tournament);
  const met = allSides(tournament).map((side) => matchesOf(tournament, side).flatMap((match) => match.sides));
  /** @param {number} side @param {number} other */
  function costOfTwo(side, other) {
    const meetings = met[side].filter((each) => each === other).length;
    return COST_OF_MEETING_AGAIN * meetings + (totals[side] - totals[other]) ** 2;
  }
  return (side, company) => sum(company.map((other) => costOfTwo(side, other)));
}

/** Two people change tables whenever that lowers the cost, from the top down, until no two can. @param {number[][]} tables @param {Cost} cost */
function exchangeSeats(tables, cost) {
  let hasChanged = true;
  while (hasChanged) {
    hasChanged = false;
    for (const [place, upper] of tables.entries()) {
      for (const lower of tables.slice(place + 1, place + 1 + TABLES_APART)) {
        if (exchangeBetween(upper, lower, cost)) hasChanged = true;
      }
    }
  }
}

/** Returns whether anybody moved. @param {number[]} upper @param {number[]} lower @param {Cost} cost */
function exchangeBetween(upper, lower, cost) {
  let hasChanged = false;
  for (const high of upper.keys()) {
    for (const low of lower.keys()) {
      const above = upper.toSpliced(high, 1);
      const below = lower.toSpliced(low, 1);
      const now = cost(upper[high], above) + cost(lower[low], below);
      const exchanged = cost(lower[low], above) + cost(upper[high], below);
      if (exchanged >= now) continue;
      [upper[high], lower[low]] = [lower[low], upper[high]];
      hasChanged = true;
    }
  }
  return hasChanged;
}

/** Points for places, and then the game's own points. @param {TournamentState} tournament */
function merits(tournament) {
  const points = gamePoints(tournament);
  return placePoints(tournament).map((forPlaces, side) => [forPlaces, points[side]]);
}

/** By side: 3, 2, 1 and 0 for the places at each table of four. @param {TournamentState} tournament */
function placePoints(tournament) {
  return allSides(tournament).map((side) => {
    const ranks = matchesOf(tournament, side).map((match) => rankIn(match, side));
    return sum(ranks.filter(Boolean).map((rank) => tournament.terms.seats - rank));
  });
}

/**
 * By side, once every match is decided. With no score in a round, a side gets its worst, or for a win its best.
 * @param {TournamentState} tournament
 */
export function gamePoints(tournament) {
  const totals = tournament.sides.map(() => 0);
  for (let round = 1; round <= lastRound(tournament); round++) {
    const scores = scoresIn(tournament, round);
    const winners = inRound(tournament, round).map(winnerOf);
    const best = scores.size ? Math.max(...scores.values()) : 0;
    const worst = scores.size ? Math.min(...scores.values()) : 0;
    for (const side of totals.keys()) totals[side] += scores.get(side) ?? (winners.includes(side) ? best : worst);
  }
  return totals;
}

/** Of the sides that did not forfeit. Penalties count below zero. @param {TournamentState} tournament @param {number} round */
function scoresIn(tournament, round) {
  const sign = tournament.terms.scoring?.lowest_wins ? -1 : 1;
  /** @type {Map<number, number>} */
  const scores = new Map();
  for (const { sides, result } of inRound(tournament, round)) {
    for (const [n, score] of result?.scores.entries() ?? []) {
      if (result?.ranks[n]) scores.set(sides[n], sign * score);
    }
  }
  return scores;
}

/** @type {TournamentFormat} */
export const SWISS_BY_TABLES = {
  pairings,
  merits,
  vacancies: (tournament) => inFirstHalf(tournament, roundsOf(tournament)),
  hasTiebreaks: true,
  pairsByScores: true,
};
