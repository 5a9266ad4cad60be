// Whether a record's events were played by the rules, from the opening to the result that it states.

import { evolve } from "../common/lifecycle.js";
import { canonical } from "./signature.js";

/** @template S @param {TableRecord} record @param {Rules<S>} rules @returns {{fault: Fault | null, turns: number}} */
export function checkPlay(record, rules) {
  let table = /** @type {Table} */ ({ turns: 0 });
  let state = rules.start(record.setup);
  for (const event of eventsOf(record)) {
    const changed = evolve(table, event);
    const inPlay = table.round > 0 && !table.outcome;
    const isAllowed = changed
      ? event.type !== "stood_up" || canStandUp(table, event.seat)
      : inPlay && rules.allows(state, event, table);
    if (!isAllowed) {
      return { fault: { kind: "move", n: Math.max(1, table.turns) }, turns: table.turns };
    }
    if (changed) table = changed;
    else state = rules.follow(state, event);
  }
  return { fault: faultInEnding(record, table, rules.outcome(state)), turns: table.turns };
}

/** No contribution is ever dropped, and nobody changes seat once there is one. @param {Table} table @param {number} seat */
function canStandUp({ phase, seats }, seat) {
  const concerned = seat === seats.length - 1 ? seats.slice(seat) : seats;
  return phase === "waiting" && concerned.every((each) => each.contribution === undefined);
}

/** @param {TableRecord} record */
export const eventsOf = (record) => record.commits.flatMap((commit) => commit.events.map((entry) => entry.event));

/**
 * @param {TableRecord} record @param {Table} table as the events leave it
 * @param {Outcome | null} earned what the moves lead to @returns {Fault | null}
 */
function faultInEnding(record, table, earned) {
  const unbroken = record.commits.every((commit, n) => commit.version === n + 1);
  if (!unbroken || !table.outcome || !table.seed) return { kind: "cut" };
  const unplayed = { reason: table.outcome.reason, ranks: [], scores: [], feats: [] };
  const wasCalledOff = !!table.setup.tournament && table.outcome.reason === "cancelled";
  const due = canonical(table.round && !wasCalledOff ? earned : unplayed);
  if (canonical(table.outcome) !== due || canonical(record.outcome) !== due) return { kind: "result" };
  const { fairness } = record;
  const stated = [record.table, fairness.table, fairness.commitment, fairness.seed, record.setup, record.seats];
  const seats = table.seats.map(({ player, computer = false }) => ({ player, computer }));
  const actual = [table.id, table.id, table.commitment, table.seed, table.setup, seats];
  const contributions = table.seats.map((seat) => seat.contribution ?? null);
  const agrees = canonical([stated, fairness.contributions]) === canonical([actual, contributions]);
  return agrees ? null : { kind: "summary" };
}
