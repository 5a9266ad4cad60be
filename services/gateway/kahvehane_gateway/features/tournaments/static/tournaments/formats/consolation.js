// A knockout whose losers, up to the quarter-finals, go on in a second one. Later losers enter it later.

import { range } from "../lists.js";
import { matchAt, matchesOf } from "../state.js";
import { goingOn, isDecided, losersOf, roundReached, roundsFor } from "./brackets.js";
import { KNOCKOUT } from "./knockout.js";

/** `joining` is the main round whose losers join here. @typedef {{round: number, size: number, joining?: number}} Stage */

/** They are numbered after the main final, though they are played beside the main rounds. @param {number} sides @returns {Stage[]} */
function stagesFor(sides) {
  const final = roundsFor(sides);
  const stages = [];
  for (let main = 1; main < final - 1; main++) {
    const losers = 2 ** (final - main);
    if (main > 2) stages.push({ size: losers });
    stages.push({ size: main === 1 ? losers / 2 : losers, joining: main });
  }
  const lastSize = stages.at(-1)?.size ?? 1;
  for (let size = lastSize / 2; size >= 1; size /= 2) stages.push({ size });
  return stages.map((stage, n) => ({ ...stage, round: final + 1 + n }));
}

/** The matches whose winners, and those whose losers, meet at this place. @param {TournamentState} tournament @param {Stage} stage @param {number} place */
function feedersOf(tournament, { round, size, joining }, place) {
  const twoBefore = [2 * place, 2 * place + 1];
  if (!joining) return { won: twoBefore.map((each) => matchAt(tournament, round - 1, each)), lost: [] };
  if (joining === 1) return { won: [], lost: twoBefore.map((each) => matchAt(tournament, 1, each)) };
  // From the far end of the draw, and next time from the near end, so that few meet a second time.
  const opposite = joining % 2 === 0 ? size - 1 - place : place ^ 1;
  return { won: [matchAt(tournament, round - 1, place)], lost: [matchAt(tournament, joining, opposite)] };
}

/** @param {TournamentState} tournament */
function pairings(tournament) {
  const due = KNOCKOUT.pairings(tournament);
  for (const stage of stagesFor(tournament.sides.length)) {
    for (const place of range(stage.size)) {
      if (matchAt(tournament, stage.round, place)) continue;
      const { won, lost } = feedersOf(tournament, stage, place);
      if (!won.every(isDecided) || !lost.every(isDecided)) continue;
      const losers = lost.flatMap((match) => losersOf(tournament, match));
      due.push({ round: stage.round, place, sides: [...won.flatMap(goingOn), ...losers] });
    }
  }
  return due;
}

/** The semi-finalists come first, and the others as far as they got in the consolation. @param {TournamentState} tournament */
function merits(tournament) {
  const final = roundsFor(tournament.sides.length);
  return KNOCKOUT.merits(tournament).map(([reached, third], side) => {
    if (reached >= final - 1) return [1, reached, third];
    const inConsolation = matchesOf(tournament, side).filter((match) => match.round > final);
    const consoled = roundReached(inConsolation, side);
    return [0, consoled, consoled ? 0 : reached];
  });
}

/** @type {TournamentFormat} */
export const CONSOLATION = { ...KNOCKOUT, pairings, merits };
