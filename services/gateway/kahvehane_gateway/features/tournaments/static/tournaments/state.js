// What the verifier asks of a tournament and of its matches.

import { range } from "./lists.js";

/** @param {TournamentState} tournament */
export const allSides = (tournament) => range(tournament.sides.length);

/** A pair is out if either partner has withdrawn. @param {TournamentState} tournament @param {number} side */
export const isOut = (tournament, side) =>
  tournament.sides[side].some((player) => tournament.withdrawn.includes(player));

/** The sides that have not withdrawn. @param {TournamentState} tournament */
export const remainingSides = (tournament) => allSides(tournament).filter((side) => !isOut(tournament, side));

/** @param {TournamentState} tournament */
export const lastRound = (tournament) => Math.max(0, ...tournament.matches.map((match) => match.round));

/** @param {TournamentState} tournament */
export const hasUnfinished = (tournament) => tournament.matches.some((match) => !match.result);

/** @param {TournamentState} tournament @param {number} round */
export const inRound = (tournament, round) => tournament.matches.filter((match) => match.round === round);

/** @param {TournamentState} tournament @param {number} round @param {number} place */
export const matchAt = (tournament, round, place) =>
  tournament.matches.find((match) => match.round === round && match.place === place);

/** @param {TournamentState} tournament @param {number} side */
export const matchesOf = (tournament, side) => tournament.matches.filter((match) => match.sides.includes(side));

/** By side. A bye counts. @param {TournamentState} tournament */
export function winsIn(tournament) {
  const winners = tournament.matches.map(winnerOf);
  return allSides(tournament).map((side) => winners.filter((winner) => winner === side).length);
}

/** The side that alone came first. @param {TournamentMatch} match */
export function winnerOf({ sides, result }) {
  const firsts = sides.filter((_, n) => result?.ranks[n] === 1);
  return firsts.length === 1 ? firsts[0] : null;
}

/** It is 0 for a side that forfeited, and until there is a result. @param {TournamentMatch} match @param {number} side */
export const rankIn = ({ sides, result }, side) => result?.ranks[sides.indexOf(side)] ?? 0;

/** The sides that did not forfeit, the best first. The draw settles a tie. @param {TournamentMatch} match */
export function inOrder(match) {
  const ranked = match.sides.filter((side) => rankIn(match, side));
  return ranked.sort((one, other) => rankIn(match, one) - rankIn(match, other) || one - other);
}

/** A match that has begun cannot be paired again. @param {TournamentMatch} match */
export function hasBegun({ result, isUnderWay }) {
  if (!result) return Boolean(isUnderWay);
  return Boolean(result.record) || !["bye", "forfeit"].includes(result.how);
}

/** @param {number} round @param {number[][]} tables the sides of each match @returns {TournamentPairing[]} */
export const asRound = (round, tables) => tables.map((sides, place) => ({ round, place, sides }));
