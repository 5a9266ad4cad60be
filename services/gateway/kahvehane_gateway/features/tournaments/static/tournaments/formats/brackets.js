// A knockout's tree, which may follow other rounds or have a consolation beside it.

import { range } from "../lists.js";
import { allSides, asRound, inOrder, matchAt, matchesOf, winnerOf } from "../state.js";

/** The numbers of its first and last rounds. @typedef {{first: number, final: number}} Tree */

/** Its place in the last round. */
const THIRD_PLACE = 1;

/** @param {number} sides */
export const roundsFor = (sides) => Math.ceil(Math.log2(sides));

/** From the top of the tree down. Better seeds meet later, and a number past the last is a bye. @param {number} seeds */
export function seedLine(seeds) {
  let line = [0];
  while (line.length < seeds) {
    const last = 2 * line.length - 1;
    line = line.flatMap((seed) => [seed, last - seed]);
  }
  return line;
}

/** @param {number} round @param {(number | undefined)[]} bySeed */
export function firstRound(round, bySeed) {
  const line = seedLine(bySeed.length).map((seed) => bySeed[seed]);
  const pairs = range(line.length / 2).map((place) => line.slice(2 * place, 2 * place + 2));
  const withoutByes = pairs.map((pair) => pair.filter((side) => side !== undefined));
  return asRound(round, withoutByes);
}

/** A match is due as soon as the two before it are decided. @param {TournamentState} tournament @param {Tree} tree */
export function laterRounds(tournament, { first, final }) {
  const due = [];
  for (let round = first + 1; round <= final; round++) {
    for (const place of range(2 ** (final - round))) {
      if (matchAt(tournament, round, place)) continue;
      const before = [2 * place, 2 * place + 1].map((each) => matchAt(tournament, round - 1, each));
      if (!before.every(isDecided)) continue;
      due.push({ round, place, sides: before.flatMap(goingOn) });
      if (round === final && tournament.terms.third_place) {
        due.push({ round, place: THIRD_PLACE, sides: before.flatMap((match) => losersOf(tournament, match)) });
      }
    }
  }
  return due;
}

/** @param {TournamentMatch | undefined} match @returns {match is TournamentMatch} */
export const isDecided = (match) => Boolean(match?.result);

/** One side, or none if all forfeited. @param {TournamentMatch} match */
export const goingOn = (match) => inOrder(match).slice(0, 1);

/** Not one that stayed away, nor under the first rules one that was awarded against. @param {TournamentState} tournament @param {TournamentMatch} match */
export function losersOf(tournament, match) {
  if (tournament.terms.rules && match.result?.how === "awarded") {
    return match.sides.filter((side) => side !== winnerOf(match));
  }
  return inOrder(match).slice(1);
}

/** The furthest round that these matches of its own took a side to, or 0 if there are none. @param {TournamentMatch[]} own @param {number} side */
export function roundReached(own, side) {
  return Math.max(0, ...own.map((match) => match.round + Number(goingOn(match).includes(side))));
}

/** By side: the round that it reached, and whether it won the match for third place. @param {TournamentState} tournament @param {Tree} tree */
export function progress(tournament, { first, final }) {
  const forThird = matchAt(tournament, final, THIRD_PLACE);
  const [third] = forThird ? goingOn(forThird) : [];
  return allSides(tournament).map((side) => {
    const own = matchesOf(tournament, side);
    const inTree = own.filter((match) => first <= match.round && match.round <= final && match !== forThird);
    return [roundReached(inTree, side), Number(side === third)];
  });
}
