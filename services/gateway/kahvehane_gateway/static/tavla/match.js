// How each event changes a match. The twin of the referee's `evolve`.

import { after, START } from "./rules.js";

/** Turn a pair by seat into this seat's and the other's, or back. @param {Side[]} pair @param {number} seat @returns {Position} */
export const seenBy = (pair, seat) => [pair[seat], pair[1 - seat]];

/** @param {Match} match @param {TableEvent} event @returns {Match} */
export function followMatch(match, event) {
  const { seat, dice } = event;
  const over = { mover: null, dice: null, offer: null };
  switch (event.type) {
    case "game_began":
      return { ...match, ...over, sides: [START, START], last: null, offers: [0, 0], won: null };
    case "opening_rolled":
      if (dice[0] === dice[1]) return { ...match, rolls: match.rolls + 1 };
      return { ...match, rolls: match.rolls + 1, mover: dice[0] > dice[1] ? 0 : 1, dice };
    case "rolled":
      return { ...match, rolls: match.rolls + 1, dice };
    case "played": {
      const moves = /** @type {Move[]} */ (event.moves);
      const sides = seenBy(moves.reduce(after, seenBy(match.sides, seat)), seat);
      const offer = moves.length && match.offer !== seat ? null : match.offer;
      return { ...match, sides, mover: 1 - seat, dice: null, last: { seat, moves }, offer };
    }
    case "resignation_offered":
      return { ...match, offer: seat, offers: match.offers.with(seat, match.offers[seat] + 1) };
    case "offer_declined":
      return { ...match, offer: null };
    case "game_won": {
      const won = { seat, points: event.points, how: event.how };
      return { ...match, ...over, score: match.score.with(seat, match.score[seat] + won.points), won };
    }
    case "forfeited":
      return { ...match, ...over };
    default:
      return match;
  }
}
