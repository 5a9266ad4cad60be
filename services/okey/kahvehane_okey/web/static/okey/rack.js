// The order of the tiles on the player's own rack. The server never hears of it; this browser remembers it.

import { lessOne } from "./sight.js";
import { inOrder } from "./solver.js";

export const ROW = 12;
export const SLOTS = 2 * ROW;

/** @param {number} slot */
const rowOf = (slot) => Math.floor(slot / ROW);

/** Groups from the left with a gap after each, and the other tiles at the far end. @param {Tile[][]} groups @param {Tile[]} others */
export function laidOut(groups, others) {
  /** @type {(Tile | null)[][]} */
  const rows = [[], []];
  for (const group of groups) rows[rows[0].length + group.length <= ROW ? 0 : 1].push(...group, null);
  const spill = Math.max(0, others.length - Math.max(0, ROW - rows[1].length));
  const ends = [others.slice(0, spill), others.slice(spill)];
  return rows.flatMap((row, n) => [
    ...Array.from({ length: ROW - ends[n].length }, (_, slot) => row[slot] ?? null),
    ...ends[n],
  ]);
}

export class Rack {
  /** @type {(Tile | null)[]} */ slots = Array(SLOTS).fill(null);
  /** @type {number | null} */ selected = null;
  /** Where the last tile came to rest, until the rack is touched. @type {number | null} */ newest = null;
  #key;
  #hand = -1;

  /** @param {string} table */
  constructor(table) {
    this.#key = `rack-${table}`;
    const stored = JSON.parse(localStorage.getItem(this.#key) ?? "null");
    if (stored) [this.#hand, this.slots] = stored;
  }

  /**
   * Come to hold exactly these tiles, disturbing none that stay.
   * @param {number} hand @param {Tile[]} tiles @param {Tile} okey
   * @param {number | null} [slot] where a tile that arrives should go, or which of two alike has left
   */
  hold(hand, tiles, okey, slot = null) {
    if (hand !== this.#hand) {
      this.#hand = hand;
      const sorted = inOrder(tiles, okey);
      return this.layOut([sorted.slice(0, 8)], sorted.slice(8));
    }
    let arriving = tiles;
    const order = [...this.slots.keys()].sort((a, b) => Number(a === slot) - Number(b === slot));
    for (const each of order) {
      const tile = this.slots[each];
      if (tile && arriving.includes(tile)) arriving = lessOne(arriving, tile);
      else this.slots[each] = null;
    }
    for (const tile of arriving) {
      this.newest = this.slots.lastIndexOf(null);
      this.slots[this.newest] = tile;
      if (slot !== null) this.#slideIn(this.newest, (this.newest = slot), 1);
    }
    if (this.selected !== null && !this.slots[this.selected]) this.selected = null;
    if (tiles.length < 15) this.newest = null;
    this.#save();
  }

  /** @param {number} from @param {number} to */
  move(from, to) {
    const alongTheRow = rowOf(from) === rowOf(to);
    this.#slideIn(from, to, alongTheRow && from < to ? -1 : 1);
    this.selected = this.newest = null;
    this.#save();
  }

  /** @param {Tile[][]} groups @param {Tile[]} others */
  layOut(groups, others) {
    this.slots = laidOut(groups, others);
    this.selected = this.newest = null;
    this.#save();
  }

  forget() {
    localStorage.removeItem(this.#key);
  }

  /**
   * As on a wooden rack, the tiles in the way move along by one, as far as the next gap.
   * @param {number} from @param {number} to @param {number} way where they go if they can: 1 is to the right
   */
  #slideIn(from, to, way) {
    let carried = this.slots[from];
    this.slots[from] = null;
    const gapTowards = (/** @type {number} */ side) =>
      this.slots.some((tile, slot) => !tile && rowOf(slot) === rowOf(to) && (slot - to) * side >= 0);
    const step = gapTowards(way) || !gapTowards(-way) ? way : -way;
    for (let slot = to; carried && rowOf(slot) === rowOf(to); slot += step) {
      [this.slots[slot], carried] = [carried, this.slots[slot]];
    }
    if (carried) this.slots[this.slots.lastIndexOf(null)] = carried; // the row was full, and its last tile fell off
  }

  #save() {
    localStorage.setItem(this.#key, JSON.stringify([this.#hand, this.slots]));
  }
}
