// Holding a table's record to the derivation, and to what this browser wrote down during play.

import { checkDeals } from "../okey/evidence.js";
import { checkRolls } from "../tavla/evidence.js";
import { commitmentTo, luckOf } from "./derive.js";

/** @param {unknown} text */
const isHex32 = (text) => typeof text === "string" && /^[0-9a-f]{64}$/.test(text);

/** @param {TableRecord} record @param {Notes | null} notes @returns {Promise<Verdict>} */
export async function verify(record, notes) {
  const basis = notes?.elsewhere ? "elsewhere" : notes?.contribution ? "own" : "record";
  const findings = await examine(record, notes?.seat ?? 0);
  if (!findings) return { fault: { kind: "unreadable" }, basis, items: [] };
  const { facts, items, seats } = findings;
  const unexplained = notes?.shown.find(([when, what]) => facts.get(when) !== what);
  /** @type {Fault | null} */
  const shown = unexplained ? { kind: "shown", n: parseInt(unexplained[0]) } : null;
  const fault =
    (await faultInTerms(record, notes, items.length ? seats : null)) ??
    findings.fault ??
    shown ??
    faultInMoves(record, notes);
  return { fault, basis, items };
}

/** Null if this is no record. @param {TableRecord} record @param {number} seat @returns {Promise<Findings | null>} */
async function examine(record, seat) {
  try {
    const { table, commitment, seed, contributions, deals } = record.fairness;
    const sound = contributions.every((each) => each === null || each === "" || isHex32(each));
    if (!sound || table.includes("|") || !isHex32(commitment) || !isHex32(seed)) return null;
    if (!record.seats.every(Boolean)) return null;
    const draw = await luckOf(
      seed,
      table,
      contributions.map((each) => each ?? ""),
    );
    const events = record.commits.flatMap((commit) => commit.events.map((entry) => entry.event));
    return await (deals ? checkDeals : checkRolls)(record.fairness, events, draw, seat);
  } catch (error) {
    if (error instanceof TypeError || error instanceof RangeError) return null; // a part is missing, or of another shape
    throw error;
  }
}

/**
 * Were the seed and everything mixed with it the ones agreed before play?
 * @param {TableRecord} record @param {Notes | null} notes
 * @param {number | null} players how many must have contributed; null if play never began
 * @returns {Promise<Fault | null>}
 */
async function faultInTerms({ fairness, seats }, notes, players) {
  const { table, commitment, seed, contributions } = fairness;
  if (notes && table !== notes.table) return { kind: "table" };
  if (notes && commitment !== notes.commitment) return { kind: "commitment" };
  if ((await commitmentTo(seed)) !== commitment) return { kind: "seed" };
  const computers = [...(notes?.computers ?? []), ...seats.flatMap((seat, n) => (seat.computer ? [n] : []))];
  if (computers.some((seat) => contributions[seat] !== "")) return { kind: "computer" };
  if (notes?.reseated) return { kind: "seat" };
  if (players === null) return null;
  if (notes?.contribution && !notes.elsewhere && contributions[notes.seat] !== notes.contribution) {
    return { kind: "contribution" };
  }
  // A contribution more than there are seats would be one that the house chose.
  return contributions.length !== players || contributions.includes(null) ? { kind: "incomplete" } : null;
}

/** The same for values that differ only in the order of their keys. @param {unknown} value */
const spelled = (value) =>
  JSON.stringify(value, (_, each) =>
    each && typeof each === "object" && !Array.isArray(each) ? Object.fromEntries(Object.entries(each).sort()) : each,
  );

/** Is each move that this browser was shown in the record, in its place? @param {TableRecord} record @param {Notes | null} notes @returns {Fault | null} */
function faultInMoves({ commits }, notes) {
  for (const [version, turn, events] of notes?.heard ?? []) {
    const recorded = commits.find((commit) => commit.version === version)?.events.map((entry) => spelled(entry.event));
    if (!events.every((event) => recorded?.includes(spelled(event)))) return { kind: "moved", n: Math.max(1, turn) };
  }
  return null;
}
