// Verifying a tavla record: each roll is the derived one, and went to the turn that it was due to.

import { deriveRoll } from "../fairness/derive.js";
import { followMatch, newMatch, seenBy } from "./match.js";
import { diceOf, nextMoves } from "./rules.js";

/**
 * The position is part of it, so that a server cannot pass off another turn's roll as this one's.
 * @param {number} turn @param {Match} match @returns {Fact}
 */
export const turnFact = (turn, { mover, dice, sides }) => [`${turn}`, `${mover} ${dice} ${sides}`];

/** @param {Fairness} fairness @param {TableEvent[]} events @param {Draw} draw @returns {Promise<Findings>} */
export async function checkRolls(fairness, events, draw) {
  const listed = /** @type {number[][]} */ (fairness.rolls).map((dice) => dice.join("-"));
  const played = events.filter((event) => "dice" in event).map((event) => event.dice.join("-"));
  const items = await Promise.all(
    Array.from({ length: Math.max(listed.length, played.length) }, async (_, n) => {
      const derived = (await deriveRoll(draw, n)).join("-");
      const right = listed[n] === derived && played[n] === derived;
      return {
        text: right ? derived : `${(listed[n] === derived ? played[n] : listed[n]) ?? "?"} ≠ ${derived}`,
        right,
      };
    }),
  );
  const { facts, disorder } = replayTurns(events);
  const wrong = items.findIndex((item) => !item.right);
  return { seats: 2, items, facts, fault: wrong < 0 ? disorder : { kind: "roll", n: wrong + 1 } };
}

/** @param {TableEvent[]} events @returns {{facts: Map<string, string>, disorder: Fault | null}} */
function replayTurns(events) {
  const facts = new Map();
  let match = /** @type {Match} */ ({ ...newMatch(1), won: {} }); // so that a game may begin
  for (const event of events) {
    if (!inItsPlace(event, match)) return { facts, disorder: { kind: "order", n: facts.size + 1 } };
    match = followMatch(match, event);
    if ("dice" in event && match.dice) facts.set(...turnFact(facts.size + 1, match));
  }
  return { facts, disorder: null };
}

/** A roll may not be thrown away: not by another roll, a new game, or a pass when it could be played. @param {TableEvent} event @param {Match} match */
function inItsPlace(event, { mover, dice, sides, won }) {
  switch (event.type) {
    case "game_began":
      return !!won;
    case "opening_rolled":
      return mover === null && !won;
    case "rolled":
      return mover === event.seat && !dice;
    case "played":
      return (
        mover === event.seat &&
        !!dice &&
        (event.moves.length > 0 || !nextMoves(seenBy(sides, event.seat), diceOf(dice)).length)
      );
    default:
      return true;
  }
}
