// The free seats that a latecomer can take.

import { bestFirst } from "../lists.js";
import { hasBegun, inRound, isOut, lastRound } from "../state.js";

/** Byes and short tables that have not begun: the shortest first, then the worst seed's. @param {TournamentState} tournament @param {number} round */
function freeSeatsIn(tournament, round) {
  const { seats, side_size: sideSize } = tournament.terms;
  const free = inRound(tournament, round)
    .filter((match) => match.sides.length < seats / sideSize && !hasBegun(match))
    .filter((match) => match.sides.some((side) => !isOut(tournament, side)));
  return bestFirst(free, ({ sides }) => [-sides.length, sides[0]]);
}

/** @param {TournamentState} tournament */
export const inFirstRound = (tournament) => freeSeatsIn(tournament, 1);

/** A latecomer takes a free seat in this round, or else waits for the next. @param {TournamentState} tournament @param {number} rounds */
export function inFirstHalf(tournament, rounds) {
  const round = lastRound(tournament);
  return 2 * round <= rounds ? [...freeSeatsIn(tournament, round), null] : [];
}
