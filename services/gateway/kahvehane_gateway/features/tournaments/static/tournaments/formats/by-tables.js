// Knockout by tables, for games of more than two sides. The better two of each table go on.

import { deal } from "../lists.js";
import { allSides, asRound, hasUnfinished, inOrder, inRound, lastRound, matchesOf, remainingSides } from "../state.js";
import { inFirstRound } from "./vacancies.js";

const GO_ON = 2;

/** @param {TournamentState} tournament */
function pairings(tournament) {
  const last = inRound(tournament, lastRound(tournament));
  if (hasUnfinished(tournament) || last.length === 1) return [];
  const through = last.length ? last.flatMap((match) => inOrder(match).slice(0, GO_ON)) : allSides(tournament);
  const playing = remainingSides(tournament).filter((side) => through.includes(side));
  const tables = Math.ceil(playing.length / tournament.terms.seats);
  return asRound(lastRound(tournament) + 1, deal(playing, tables));
}

/** The last round that a side played in, and its place at that table. @param {TournamentState} tournament */
function merits(tournament) {
  return allSides(tournament).map((side) => {
    const last = matchesOf(tournament, side).at(-1);
    if (!last) return [0, 0];
    const order = inOrder(last);
    return [last.round, order.includes(side) ? tournament.terms.seats - order.indexOf(side) : 0];
  });
}

/** @type {TournamentFormat} */
export const BY_TABLES = { pairings, merits, vacancies: inFirstRound };
