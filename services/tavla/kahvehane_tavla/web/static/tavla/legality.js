// Which events the rules of tavla allow, and the result that they lead to. The twin of the referee's `decide`.

import { followMatch, newMatch, pointsFor, seenBy } from "./match.js";
import { after, borneOff, CHECKERS, diceOf, multipleLost, obstacle, plays, without } from "./rules.js";

const OFFERS_A_GAME = 3;

/** @type {Rules<Match, TavlaEvent>} */
export const TAVLA_RULES = {
  start: (setup) => newMatch(Number(setup.options.length), setup.options),
  follow: followMatch,

  allows(match, event) {
    const { mover, dice, sides, won, offer } = match;
    if (matchOutcome(match)) return false;
    const ending = won ? null : gameEnding(match);
    if (ending) return event.type === "game_won" && `${[event.seat, event.points, event.how]}` === `${ending}`;
    if (event.type === "game_began") return !!won || match.rolls === 0;
    if (event.type === "opening_rolled") return !won && mover === null;
    if (!("seat" in event)) return false;
    const { seat } = event;
    switch (event.type) {
      case "rolled":
        return mover === seat && !dice;
      case "played":
        return mover === seat && !!dice && isLegalPlay(seenBy(sides, seat), dice, event.moves);
      case "resignation_offered":
        return !won && offer === null && !borneOff(sides[seat]) && match.offers[seat] < OFFERS_A_GAME;
      case "offer_declined":
        return offer === 1 - seat;
      case "game_won": {
        const price = pointsFor(match, multipleLost(sides[1 - seat]));
        const accepted = offer === 1 - seat && event.points === pointsFor(match, match.offered ?? 1);
        return !won && event.how === "resigned" && (event.points === price || accepted);
      }
      case "forfeited":
        return event.reason === "timeout" ? mover === seat : event.reason === "resigned";
      default:
        return false;
    }
  },

  outcome: matchOutcome,
};

/** @param {Position} start @param {number[]} roll @param {Move[]} moves */
function isLegalPlay(start, roll, moves) {
  let position = start;
  let unused = diceOf(roll);
  for (const move of moves) {
    if (!unused.includes(move[1]) || obstacle(position, move)) return false;
    unused = without(unused, move[1]);
    position = after(position, move);
  }
  const ends = plays(start, roll);
  return ends.length ? ends.some((end) => `${end.position}` === `${position}`) : !moves.length;
}

/** The winner, the points and how, once a side has borne off its last checker. @param {Match} match */
function gameEnding(match) {
  const { sides } = match;
  const winner = sides.findIndex((side) => borneOff(side) === CHECKERS);
  if (winner < 0) return null;
  const multiple = multipleLost(sides[1 - winner]);
  return [winner, pointsFor(match, multiple), ["single", "mars", "katmerli_mars"][multiple - 1]];
}

/** @param {Match} match @returns {Outcome | null} */
function matchOutcome({ forfeited, won, score, length, marses }) {
  /** @param {number} winner @param {Outcome["reason"]} reason */
  const wonBy = (winner, reason) => ({ reason, ranks: winner ? [2, 1] : [1, 2], scores: score, feats: marses });
  if (forfeited) return wonBy(1 - forfeited.seat, forfeited.reason);
  if (won && score[won.seat] >= length) return wonBy(won.seat, won.how === "resigned" ? "resigned" : "played");
  return null;
}
