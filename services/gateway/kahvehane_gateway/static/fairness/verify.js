// Holding a table's record to the derivation, and to what this browser wrote down during play.

import { commitmentTo, deriveRoll, luckOf } from "./derive.js";

/** @param {unknown} text */
const isHex32 = (text) => typeof text === "string" && /^[0-9a-f]{64}$/.test(text);

/** @param {number[] | undefined} a @param {number[] | undefined} b */
export const sameDice = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {TableRecord} record @param {Notes | null} notes @returns {Promise<Verdict>} */
export async function verify(record, notes) {
  const basis = notes?.elsewhere ? "elsewhere" : notes?.contribution ? "own" : "record";
  if (!readable(record)) return { fault: { kind: "unreadable" }, basis, rolls: [] };
  const { seed, table, contributions } = record.fairness;
  const draw = await luckOf(
    seed,
    table,
    contributions.map((each) => each ?? ""),
  );
  const rolls = await Promise.all(
    record.fairness.rolls.map(async (recorded, n) => ({ recorded, derived: await deriveRoll(draw, n) })),
  );
  const derived = rolls.map((roll) => roll.derived);
  const fault = (await faultInTerms(record, notes)) ?? faultInRolls(record, notes, derived);
  return { fault, basis, rolls };
}

/** @param {any} record */
function readable(record) {
  const { table, commitment, seed, contributions, rolls } = record?.fairness ?? {};
  const listOf = (/** @type {any} */ list, /** @type {(item: any) => unknown} */ fits) =>
    Array.isArray(list) && list.every(fits);
  return (
    typeof table === "string" &&
    !table.includes("|") &&
    isHex32(commitment) &&
    isHex32(seed) &&
    listOf(contributions, (each) => each === null || each === "" || isHex32(each)) &&
    listOf(rolls, (dice) => listOf(dice, Number.isInteger)) &&
    listOf(record.seats ?? [], (seat) => seat) &&
    listOf(record.commits ?? [], (commit) => listOf(commit?.events, (entry) => entry?.event))
  );
}

/**
 * Were the seed and everything mixed with it the ones agreed before play?
 * @param {TableRecord} record @param {Notes | null} notes @returns {Promise<Fault | null>}
 */
async function faultInTerms({ fairness, seats = [] }, notes) {
  const { table, commitment, seed, contributions, rolls } = fairness;
  if (notes && table !== notes.table) return { kind: "table" };
  if (notes && commitment !== notes.commitment) return { kind: "commitment" };
  if ((await commitmentTo(seed)) !== commitment) return { kind: "seed" };
  const computers = [...(notes?.computers ?? []), ...seats.flatMap((seat, n) => (seat.computer ? [n] : []))];
  if (computers.some((seat) => contributions[seat] !== "")) return { kind: "computer" };
  if (!rolls.length) return null; // the table ended before anyone's contribution mattered
  if (notes?.contribution && !notes.elsewhere && contributions[notes.seat] !== notes.contribution) {
    return { kind: "contribution" };
  }
  // A contribution more than there are seats would be one that the house chose.
  return contributions.length !== 2 || contributions.includes(null) ? { kind: "incomplete" } : null;
}

/** @param {TableRecord} record @param {Notes | null} notes @param {number[][]} derived @returns {Fault | null} */
function faultInRolls({ fairness, commits }, notes, derived) {
  const played = commits?.flatMap(({ events }) => events.flatMap(({ event }) => ("dice" in event ? [event.dice] : [])));
  for (const rolls of [fairness.rolls, played ?? derived]) {
    for (let roll = 0; roll < Math.max(rolls.length, derived.length); roll++) {
      if (!sameDice(rolls[roll], derived[roll])) return { kind: "roll", roll };
    }
  }
  const wrong = notes?.shown.find(([roll, ...dice]) => !sameDice(dice, derived[roll]));
  return wrong ? { kind: "shown", roll: wrong[0] } : null;
}
