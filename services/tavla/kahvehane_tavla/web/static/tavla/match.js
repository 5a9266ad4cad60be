// How each event changes a match. The twin of the referee's `evolve`.

import { after, START } from "./rules.js";

/** Turn a pair by seat into this seat's and the other's, or back. @param {Side[]} pair @param {number} seat @returns {Position} */
export const seenBy = (pair, seat) => [pair[seat], pair[1 - seat]];

/** @type {TavlaEvent["type"][]} */
const TAVLA_EVENTS = [
  "game_began",
  "opening_rolled",
  "rolled",
  "played",
  "resignation_offered",
  "offer_declined",
  "game_won",
  "forfeited",
];

/** @param {number} length @param {HouseRules} [houseRules] @returns {Match} */
export const newMatch = (length, { opening = "play", starter = "roll" } = {}) => ({
  length,
  score: [0, 0],
  rolls: 0,
  marses: [0, 0],
  sides: [START, START],
  mover: null,
  dice: null,
  last: null,
  offer: null,
  offers: [0, 0],
  won: null,
  forfeited: null,
  opening,
  starter,
});

/** @param {Match} match @param {TavlaEvent} event @returns {Match} */
export function followMatch(match, event) {
  const over = { mover: null, dice: null, offer: null };
  switch (event.type) {
    case "game_began": {
      const { length, score, rolls, marses, won, starter } = match;
      const mover = won && starter === "winner" ? won.seat : null;
      return { ...newMatch(length, match), score, rolls, marses, mover };
    }
    case "opening_rolled": {
      const { roll, dice } = event;
      if (dice[0] === dice[1]) return { ...match, rolls: roll + 1 };
      const mover = dice[0] > dice[1] ? 0 : 1;
      return { ...match, rolls: roll + 1, mover, dice: match.opening === "reroll" ? null : dice };
    }
    case "rolled":
      return { ...match, rolls: event.roll + 1, mover: event.seat, dice: event.dice };
    case "played": {
      const { seat, moves } = event;
      const sides = seenBy(moves.reduce(after, seenBy(match.sides, seat)), seat);
      const offer = moves.length && match.offer !== seat ? null : match.offer;
      return { ...match, sides, mover: 1 - seat, dice: null, last: event, offer };
    }
    case "resignation_offered":
      return { ...match, offer: event.seat, offers: match.offers.with(event.seat, match.offers[event.seat] + 1) };
    case "offer_declined":
      return { ...match, offer: null };
    case "game_won": {
      const { seat, points, how } = event;
      const score = match.score.with(seat, match.score[seat] + points);
      const marses = match.marses.with(seat, match.marses[seat] + Number(how.endsWith("mars")));
      return { ...match, ...over, score, marses, won: event };
    }
    case "forfeited":
      return { ...match, ...over, forfeited: event };
    default:
      return match;
  }
}

/** @type {Ruleset} */
export const TAVLA = { events: TAVLA_EVENTS, start: newMatch, follow: followMatch };

/** What a win of this multiple scores. @param {Match} match @param {number} multiple */
export const pointsFor = ({ cube }, multiple) => (cube ? cube * multiple : Math.min(multiple, 2));

/**
 * What was on show in a turn, for the verifier. The position is part of it, so that a server cannot pass off
 * another turn's roll as this one's.
 * @param {number} turn @param {Match} match @returns {Fact}
 */
export const turnFact = (turn, { mover, dice, sides }) => [`${turn}`, `${mover} ${dice} ${sides}`];
