// The ranks that follow from a match's scores, and the ranking that follows from a tournament's results.

import { formatOf } from "./formats/index.js";
import { compare } from "./lists.js";
import { winsIn } from "./state.js";

/** Equal merits share a rank. @param {number[][]} merits */
const ranksBy = (merits) => merits.map((own) => 1 + merits.filter((other) => compare(other, own) > 0).length);

/** @param {Record<string, any>} terms @param {number[]} scores */
export function ranksByScores(terms, scores) {
  return ranksBy(scores.map((score) => [terms.scoring?.lowest_wins ? -score : score]));
}

/** As the event `finished` states it. @param {TournamentState} tournament */
export function rankingOf(tournament) {
  const format = formatOf(tournament.terms);
  const merits = format.merits(tournament);
  const wins = winsIn(tournament);
  const standings = ranksBy(merits).map((rank, side) => {
    const tiebreaks = format.hasTiebreaks ? merits[side].slice(1) : [];
    return { rank, side, wins: wins[side], tiebreaks };
  });
  return standings.sort((one, other) => one.rank - other.rank);
}
