// Round robin, by the circle method. A round begins when the one before it is over.

import { range, sum } from "../lists.js";
import { allSides, asRound, hasUnfinished, lastRound, matchesOf, winnerOf, winsIn } from "../state.js";

/** @param {number} sides */
export const roundRobinRounds = (sides) => sides + (sides % 2) - 1;

/** None after the last round. @param {number} round @param {number[]} sides */
export function pairsIn(round, sides) {
  if (round > roundRobinRounds(sides.length)) return [];
  const circle = range(sides.length + (sides.length % 2)); // whoever meets the extra one rests
  const turned = [0, ...circle.slice(round), ...circle.slice(1, round)];
  const pairs = range(circle.length / 2).map((n) => [turned[n], turned[circle.length - 1 - n]]);
  return pairs.filter((pair) => !pair.includes(sides.length)).map((pair) => pair.map((n) => sides[n]));
}

/** @param {TournamentState} tournament */
function pairings(tournament) {
  if (hasUnfinished(tournament)) return [];
  const round = lastRound(tournament) + 1;
  return asRound(round, pairsIn(round, allSides(tournament)));
}

/** Wins, then wins against those with as many, then points difference. @param {TournamentState} tournament */
function merits(tournament) {
  const wins = winsIn(tournament);
  return allSides(tournament).map((side) => {
    const own = matchesOf(tournament, side);
    const againstTied = own.filter(({ sides: [one, other] }) => wins[one] === wins[other]);
    const winsAmongTied = againstTied.filter((match) => winnerOf(match) === side).length;
    return [wins[side], winsAmongTied, sum(own.map((match) => leadOf(match, side)))];
  });
}

/** @param {TournamentMatch} match @param {number} side */
function leadOf({ sides, result }, side) {
  const [one = 0, other = 0] = result?.scores ?? [];
  return side === sides[0] ? one - other : other - one;
}

/**
 * A latecomer meets whoever rests, if that leaves the first round's other matches as they are.
 * @param {TournamentState} tournament @param {TournamentFormat["pairings"]} pair
 */
export function restInFirstRound(tournament, pair) {
  if (lastRound(tournament) > 1) return [];
  const paired = tournament.matches.map((match) => `${match.sides}`);
  const wanted = pair({ ...tournament, sides: [...tournament.sides, []], matches: [] });
  const added = wanted.filter(({ sides }) => !paired.includes(`${sides}`));
  if (wanted.length !== paired.length + 1 || added.length !== 1) return [];
  const [resting, opponent] = added[0].sides;
  return opponent === tournament.sides.length ? [{ round: 1, place: paired.length, sides: [resting] }] : [];
}

/** @type {TournamentFormat} */
export const ROUND_ROBIN = {
  pairings,
  merits,
  vacancies: (tournament) => restInFirstRound(tournament, pairings),
  hasTiebreaks: true,
};
