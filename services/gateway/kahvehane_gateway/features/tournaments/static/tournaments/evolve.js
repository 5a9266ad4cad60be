// What each event does to a tournament, as far as its pairings and its ranking depend on it.

import { matchAt } from "./state.js";

/** Begins the id of a player whom an organiser has entered by name alone. */
const NAMED = "named-";

/** @param {Record<string, any>} terms @returns {TournamentState} */
export function created(terms) {
  return { terms, isOver: false, sides: [], seeded: 0, drawn: 0, withdrawn: [], matches: [] };
}

/** @param {TournamentState} tournament @param {TournamentEvent} event @returns {TournamentState} */
export function evolve(tournament, event) {
  const { sides, withdrawn, matches } = tournament;
  const { round, place, how, ranks, scores, record } = event;
  const match = matchAt(tournament, round, place);
  switch (event.type) {
    case "started":
      return { ...tournament, seeded: event.seeds?.length ?? 0 };
    case "drawn":
      return { ...tournament, sides: event.sides, drawn: event.sides.length };
    case "entered_late":
      return { ...tournament, sides: [...sides, event.side] };
    case "withdrew":
    case "removed": // before the draw, they may still enter again
      return sides.length ? { ...tournament, withdrawn: [...withdrawn, event.player] } : tournament;
    case "paired":
      return withNewMatch(tournament, { round, place, sides: event.sides });
    case "unpaired":
      return { ...tournament, matches: matches.filter((each) => each !== match) };
    case "met":
    case "score_claimed":
      return withChange(tournament, match, { isUnderWay: true });
    case "moved_to_board":
      return withChange(tournament, match, { isUnderWay: false });
    case "decided":
      return withChange(tournament, match, { result: { how, ranks, scores, record } });
    case "corrected":
      return withChange({ ...tournament, isOver: false }, match, { result: { how: "reported", ranks, scores } });
    case "finished":
    case "cancelled":
      return { ...tournament, isOver: true };
    default:
      return tournament;
  }
}

/** Its table opens at once, except in a league and on a real board. @param {TournamentState} tournament @param {TournamentPairing} pairing */
function withNewMatch(tournament, pairing) {
  const { terms, matches } = tournament;
  const players = pairing.sides.flatMap((side) => tournament.sides[side]);
  const isOnBoard = terms.on_boards || players.some((player) => player.startsWith(NAMED));
  const isUnderWay = !isOnBoard && !terms.round_days;
  return { ...tournament, matches: [...matches, { ...pairing, isUnderWay }] };
}

/** @param {TournamentState} tournament @param {TournamentMatch | undefined} match @param {Partial<TournamentMatch>} change */
function withChange(tournament, match, change) {
  const matches = tournament.matches.map((each) => (each === match ? { ...each, ...change } : each));
  return { ...tournament, matches };
}
