// Knockout. The first sides of the draw have the byes.

import { allSides } from "../state.js";
import { firstRound, laterRounds, progress, roundsFor } from "./brackets.js";
import { inFirstRound } from "./vacancies.js";

/** @param {TournamentState} tournament */
const treeOf = (tournament) => ({ first: 1, final: roundsFor(tournament.sides.length) });

/** @param {TournamentState} tournament */
function pairings(tournament) {
  if (!tournament.matches.length) return firstRound(1, allSides(tournament));
  return laterRounds(tournament, treeOf(tournament));
}

/** @param {TournamentState} tournament */
const merits = (tournament) => progress(tournament, treeOf(tournament));

/** @type {TournamentFormat} */
export const KNOCKOUT = { pairings, merits, vacancies: inFirstRound };
