// A record, turn by turn, for any game.

import { evolve } from "../common/lifecycle.js";

/**
 * Step 0 is the table before the first turn, and step n is as turn n left it.
 * What happens between two turns, such as a resignation during a rest, belongs to the earlier one.
 * @template S @template {AnyEvent} E
 * @param {TableRecord<E>} record @param {S} start @param {(state: S, event: E) => S} follow @returns {Step<S, E>[]}
 */
export function stepsOf(record, start, follow) {
  /** @type {Step<S, E>[]} */ const steps = [];
  let table = /** @type {Table} */ ({}); // the first event opens it
  let state = start;
  for (const { event } of record.commits.flatMap((commit) => commit.events)) {
    const changed = evolve(table, event);
    if (changed) table = changed;
    else state = follow(state, event);
    const step = steps.at(-1);
    if (event.type === "turn_began") {
      const standIn = !!table.seats[event.seat].absent;
      const begun = () => ({ seat: event.seat, standIn, used: 0, table, events: [], before: state, after: state });
      steps.push(...(step ? [begun()] : [begun(), begun()]));
    } else if (step && event.type === "time_charged") {
      Object.assign(step, { used: event.used, table, after: state });
    } else if (step && event.type === "ended") {
      Object.assign(step, { table, after: state });
    } else if (!changed || event.type === "stood_in" || event.type === "returned") {
      step?.events.push(event);
    }
  }
  return steps;
}
