// Holding a table's record to its seed, to the rules, to the site's signature, and to this browser's notes.

import { commitmentTo, luckOf } from "./derive.js";
import { gameVerifiers } from "./games.js";
import { eventsOf, checkPlay } from "./play.js";
import { canonical, faultInSignature } from "./signature.js";

/** @param {unknown} text */
const isHex32 = (text) => typeof text === "string" && /^[0-9a-f]{64}$/.test(text);

/** @param {TableRecord} record @param {Notes | null} notes @param {string[]} keys the site's @returns {Verdict} */
export function verify(record, notes, keys) {
  const basis = notes?.elsewhere ? "elsewhere" : notes?.contribution ? "own" : "record";
  try {
    const game = gameVerifiers.get(record.game);
    if (game && isWellFormed(record)) return { basis, ...examine(game, record, notes, keys) };
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error; // else a part is of another shape
  }
  return { fault: { kind: "unreadable" }, basis, items: [], turns: 0 };
}

/** @param {TableRecord} record */
function isWellFormed({ fairness: { table, commitment, seed, contributions }, seats }) {
  const contributed = contributions.every((each) => each === null || each === "" || isHex32(each));
  return contributed && !table.includes("|") && isHex32(commitment) && isHex32(seed) && seats.every(Boolean);
}

/**
 * The signature comes last, because any other fault says more.
 * @param {GameVerifier} game @param {TableRecord} record @param {Notes | null} notes @param {string[]} keys
 */
function examine({ checkLuck, rules }, record, notes, keys) {
  const { table, seed, contributions } = record.fairness;
  const draw = luckOf(
    seed,
    table,
    contributions.map((each) => each ?? ""),
  );
  const luck = checkLuck(record.fairness, eventsOf(record), draw, notes?.seat ?? 0);
  const play = checkPlay(record, rules);
  const fault =
    faultInTerms(record, notes, luck.items.length ? luck.seats : null) ??
    luck.fault ??
    faultInShown(luck.facts, notes) ??
    faultInMoves(record, notes) ??
    play.fault ??
    faultInSignature(record, keys);
  return { fault, items: luck.items, turns: play.turns };
}

/** @param {Findings["facts"]} facts @param {Notes | null} notes @returns {Fault | null} */
function faultInShown(facts, notes) {
  const unexplained = notes?.shown.find(([when, what]) => facts.get(when) !== what);
  return unexplained ? { kind: "shown", n: parseInt(unexplained[0]) } : null;
}

/**
 * Were the seed and everything mixed with it the ones agreed before play?
 * @param {TableRecord} record @param {Notes | null} notes
 * @param {number | null} players how many must have contributed; null if play never began
 * @returns {Fault | null}
 */
function faultInTerms({ fairness, seats }, notes, players) {
  const { table, commitment, seed, contributions } = fairness;
  if (notes && table !== notes.table) return { kind: "table" };
  if (notes && commitment !== notes.commitment) return { kind: "commitment" };
  if (commitmentTo(seed) !== commitment) return { kind: "seed" };
  const computers = [...(notes?.computers ?? []), ...seats.flatMap((seat, n) => (seat.computer ? [n] : []))];
  if (computers.some((seat) => contributions[seat] !== "")) return { kind: "computer" };
  if (notes?.reseated) return { kind: "seat" };
  if (players === null) return null;
  if (notes?.contribution && !notes.elsewhere && contributions[notes.seat] !== notes.contribution) {
    return { kind: "contribution" };
  }
  // A contribution more than there are seats would be one that the site chose.
  return contributions.length !== players || contributions.includes(null) ? { kind: "incomplete" } : null;
}

/** Is each move that this browser was shown in the record, in its place? @param {TableRecord} record @param {Notes | null} notes @returns {Fault | null} */
function faultInMoves({ commits }, notes) {
  for (const [version, turn, events] of notes?.heard ?? []) {
    const recorded = commits
      .find((commit) => commit.version === version)
      ?.events.map((entry) => canonical(entry.event));
    if (!events.every((event) => recorded?.includes(canonical(event)))) return { kind: "moved", n: Math.max(1, turn) };
  }
  return null;
}
