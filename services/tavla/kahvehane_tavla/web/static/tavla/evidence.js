// Verifying a tavla record's dice: each roll is the derived one.

import { deriveRoll } from "../fairness/derive.js";
import { followMatch, newMatch, turnFact } from "./match.js";
import { writtenRoll } from "./notation.js";

/** @param {Fairness} fairness @param {TavlaEvent[]} events @param {Draw} draw @returns {Findings} */
export function checkRolls(fairness, events, draw) {
  const listed = /** @type {number[][]} */ (fairness.rolls);
  /** @type {Findings["items"]} */
  const items = [];
  const facts = new Map();
  let match = newMatch(1, events.find((event) => event.type === "opened")?.setup.options);
  let turns = 0;
  let isInTurn = false;
  for (const event of events) {
    match = followMatch(match, event);
    if (event.type === "turn_began") turns = event.turn;
    if (event.type === "turn_began" || event.type === "time_charged") isInTurn = event.type === "turn_began";
    if (isInTurn && match.dice) facts.set(...turnFact(turns, match));
    if (!("dice" in event)) continue;
    const derived = deriveRoll(draw, items.length);
    const wrong = [event.dice, listed[items.length] ?? []].find((dice) => `${dice}` !== `${derived}`);
    const text = wrong ? `${wrong.join("-")} ≠ ${derived.join("-")}` : writtenRoll(derived);
    // A roll comes in mid-turn after a choice not to double, and otherwise just before its turn.
    const n = isInTurn ? turns : turns + 1;
    items.push({ n, seat: match.dice ? match.mover : null, text, right: !wrong });
  }
  const wrong = items.find((item) => !item.right);
  /** @type {Fault | null} */
  const surplus = listed.length > items.length ? { kind: "cut" } : null;
  return { seats: 2, items, facts, fault: wrong ? { kind: "roll", n: wrong.n } : surplus };
}
