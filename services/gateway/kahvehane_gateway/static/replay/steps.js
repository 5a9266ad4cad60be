// A record, turn by turn, for any game.

import { evolve } from "../common/lifecycle.js";

/**
 * Step 0 is the table before the first turn, and step n is as turn n left it.
 * @template S
 * @param {any} record @param {S} start @param {(state: S, event: TableEvent) => S} follow @returns {Step<S>[]}
 */
export function stepsOf(record, start, follow) {
  /** @type {Step<S>[]} */ const steps = [];
  /** @type {TableEvent[]} */ let events = [];
  let table = /** @type {Table} */ ({}); // the first event opens it
  let [state, before] = [start, start];
  for (const { event } of /** @type {TableRecord} */ (record).commits.flatMap((commit) => commit.events)) {
    const changed = evolve(table, event);
    if (changed) table = changed;
    else [state, events] = [follow(state, event), [...events, event]];
    if (event.type === "turn_began") [before, events] = [state, []];
    if (event.type === "time_charged" || (event.type === "turn_began" && event.turn === 1)) {
      steps.push({ seat: event.seat, used: event.used ?? 0, table, events, before, after: state });
    }
  }
  return steps;
}
