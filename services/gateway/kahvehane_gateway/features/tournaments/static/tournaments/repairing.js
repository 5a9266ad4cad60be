// The pairings that a correction or a late entry undoes and makes.

import { canonical } from "../fairness/signature.js";
import { evolve } from "./evolve.js";
import { formatOf } from "./formats/index.js";
import { hasBegun, inRound, lastRound, matchAt } from "./state.js";

/** @param {TournamentPairing} pairing @returns {TournamentEvent} */
export const paired = ({ round, place, sides }) => ({ type: "paired", round, place, sides });

/** @param {TournamentPairing} pairing @returns {TournamentEvent} */
const unpaired = ({ round, place }) => ({ type: "unpaired", round, place });

/** Null if a match that has begun would have to go. @param {TournamentState} tournament @param {TournamentEvent} corrected */
export function afterCorrection(tournament, corrected) {
  const { round, place, ranks } = corrected;
  const hasSameRanks = canonical(ranks) === canonical(matchAt(tournament, round, place)?.result?.ranks);
  // Pairing a large Swiss twice for each round would take seconds.
  if (hasSameRanks && !formatOf(tournament.terms).pairsByScores) return [];
  return pairAgainAfter(round, tournament, evolve(tournament, corrected));
}

/** The side takes the first free place from which nothing has begun. Null if there is none. @param {TournamentState} tournament @param {TournamentEvent} enteredLate */
export function afterLateEntry(tournament, enteredLate) {
  if (tournament.isOver || !tournament.drawn || !tournament.terms.rules) return null;
  const latecomer = tournament.sides.length;
  for (const vacancy of formatOf(tournament.terms).vacancies(tournament)) {
    if (!vacancy) return [];
    const taking = [paired({ ...vacancy, sides: [...vacancy.sides, latecomer] })];
    if (matchAt(tournament, vacancy.round, vacancy.place)) taking.unshift(unpaired(vacancy));
    const after = [enteredLate, ...taking].reduce(evolve, tournament);
    const following = pairAgainAfter(vacancy.round, tournament, after);
    if (following) return [...taking, ...following];
  }
  return null;
}

/**
 * A later round stands if the change makes no difference to it. Null if a match that has begun would have to go.
 * @param {number} changedRound @param {TournamentState} before @param {TournamentState} after
 */
function pairAgainAfter(changedRound, before, after) {
  const undone = [];
  const made = [];
  const standing = upTo(changedRound, after);
  for (let round = changedRound + 1; round <= lastRound(before); round++) {
    const matches = inRound(before, round);
    if (!matches.length) continue;
    const due = dueIn(round, { ...after, matches: standing });
    const wasDue = dueIn(round, { ...before, matches: upTo(round - 1, before) });
    if (canonical(due) === canonical(wasDue)) {
      standing.push(...matches);
      continue;
    }
    const kept = matches.filter((match) => isAmong(due, match));
    const dropped = matches.filter((match) => !kept.includes(match));
    if (dropped.some(hasBegun)) return null;
    const added = due.filter((pairing) => !isAmong(kept, pairing));
    standing.push(...kept, ...added);
    undone.push(...dropped);
    made.push(...added);
  }
  return [...undone.map(unpaired), ...made.map(paired)];
}

/** @param {number} round @param {TournamentState} tournament */
const upTo = (round, tournament) => tournament.matches.filter((match) => match.round <= round);

/** @param {number} round @param {TournamentState} tournament */
function dueIn(round, tournament) {
  const due = formatOf(tournament.terms).pairings(tournament);
  return due.filter((pairing) => pairing.round === round);
}

/** @param {TournamentPairing[]} round @param {TournamentPairing} pairing */
const isAmong = (round, { place, sides }) =>
  round.some((each) => each.place === place && `${each.sides}` === `${sides}`);
