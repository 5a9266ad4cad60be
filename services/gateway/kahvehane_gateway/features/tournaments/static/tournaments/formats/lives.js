// Swiss pairing by losses. A side is out when it has lost all its lives, and it ends when one is left.

import { allSides, hasUnfinished, matchesOf, remainingSides, winnerOf } from "../state.js";
import { cheapestMatching } from "./blossom.js";
import { asNextRound, BYE, costsAmong, meetingsIn, withBye } from "./matching.js";
import { inFirstRound } from "./vacancies.js";

const USUAL_LIVES = 2;
const COST_OF_MEETING_AGAIN = 2 ** 10; // more than the squares of all the gaps in a round

/** By side. @param {TournamentState} tournament */
function livesLeft(tournament) {
  return allSides(tournament).map((side) => {
    const lost = matchesOf(tournament, side).filter((match) => match.result && winnerOf(match) !== side);
    return (tournament.terms.lives ?? USUAL_LIVES) - lost.length;
  });
}

/** As few as possible meet, or have a bye, again. Then equal losses meet. @param {TournamentState} tournament */
function pairings(tournament) {
  if (hasUnfinished(tournament)) return [];
  const left = livesLeft(tournament);
  const playing = remainingSides(tournament).filter((side) => left[side]);
  if (playing.length < 2) return [];
  const meetings = meetingsIn(tournament);
  const nodes = withBye(playing);
  const costs = costsAmong(tournament, nodes, (one, other) => {
    const gap = other === BYE ? 0 : left[one] - left[other];
    return COST_OF_MEETING_AGAIN * meetings(one, other) + gap ** 2;
  });
  return asNextRound(tournament, nodes, cheapestMatching(costs) ?? [], left);
}

/** The round that a side has reached, and the lives that it has left. @param {TournamentState} tournament */
function merits(tournament) {
  return livesLeft(tournament).map((left, side) => {
    const lastPaired = matchesOf(tournament, side).at(-1)?.round ?? 0;
    return [lastPaired + Number(left > 0), left];
  });
}

/** @type {TournamentFormat} */
export const LIVES = { pairings, merits, vacancies: inFirstRound };
