// The order of the tiles on the player's own rack. The server never hears of it; this browser remembers it.

import { LAYOUTS } from "../common/layouts.js";
import { localStore } from "../common/storage.js";
import { packed } from "./packing.js";
import { lessOne } from "./sight.js";
import { inGroups, inOrder, inPairs } from "./solver.js";
import { okeyOf } from "./tiles.js";

/** @typedef {{row: number, rows: number}} RackShape */
/** @typedef {{usual: RackShape, upright: RackShape, uprightHeight: number}} RackShapes the last is the screen that it needs */

/** An upright phone has short rows, so that the tiles are large. @type {RackShapes} */
const SHAPES = {
  usual: { row: 12, rows: 2 },
  upright: { row: 9, rows: 3 },
  uprightHeight: 650,
};
const DEALT_TO_A_ROW = 8;
/** Shorter rows share a deal evenly. */
const ROOMY_ROW = 10;

/** @param {RackShape} shape */
const sizeOf = ({ row, rows }) => row * rows;

/** Groups from the left with a gap after each, and the other tiles at the far end. @param {Tile[][]} groups @param {Tile[]} others */
export const laidOut = (groups, others, shape = SHAPES.usual) => packed(groups, others, shape, () => 0);

export class Rack {
  /** @type {(Tile | null)[]} */ slots;
  /** @type {number | null} */ selected = null;
  /** Where the last tile came to rest, until the rack is touched. @type {number | null} */ newest = null;
  onReshaped = () => {};
  #key;
  #hand = -1;
  #indicator = "r1";
  /** The slots before and after the last change of shape. @type {(Tile | null)[][]} */ #turned = [];

  /** @param {string} table */
  constructor(table, { usual, upright, uprightHeight } = SHAPES) {
    this.#key = `rack-${table}`;
    this.mostSlots = Math.max(sizeOf(usual), sizeOf(upright));
    this.slots = Array(sizeOf(usual)).fill(null);
    const stored = JSON.parse(localStore.getItem(this.#key) ?? "null");
    if (stored) [this.#hand, this.slots, this.#indicator = "r1", this.#turned = []] = stored;
    this.shape = this.slots.length === sizeOf(usual) ? usual : upright;
    const fit = () => {
      const hasRoom = matchMedia(LAYOUTS.phone).matches && document.documentElement.clientHeight >= uprightHeight;
      this.#reshape(hasRoom ? upright : usual);
    };
    addEventListener("resize", fit);
    fit();
  }

  /** The slots of each stretch of tiles between gaps. */
  stretches(tiles = this.slots) {
    /** @type {number[][]} */
    const found = [];
    tiles.forEach((tile, slot) => {
      const continues = tiles[slot - 1] && this.rowOf(slot - 1) === this.rowOf(slot);
      if (tile && continues) found.at(-1)?.push(slot);
      else if (tile) found.push([slot]);
    });
    return found;
  }

  /** How many of a stretch's tiles lie in sets and runs, or in pairs. @param {Tile[]} tiles @param {Tile} indicator */
  countGrouped(tiles, indicator) {
    return Math.max(inGroups(indicator, tiles).flat().length, inPairs(indicator, tiles).flat().length);
  }

  /** Groups stay whole, and a rack that is turned back untouched is as it was. @param {RackShape} shape */
  #reshape(shape) {
    if (shape === this.shape) return;
    const stretches = this.stretches().map((slots) => slots.map((slot) => this.slots[slot] ?? ""));
    const [before, after] = this.#turned;
    const countGrouped = (/** @type {Tile[]} */ tiles) => this.countGrouped(tiles, this.#indicator);
    const slots = `${after}` === `${this.slots}` ? before : packed(stretches, [], shape, countGrouped);
    this.#turned = [this.slots, [...slots]];
    this.shape = shape;
    this.slots = slots;
    this.selected = this.newest = null;
    this.onReshaped();
  }

  /**
   * Come to hold exactly these tiles, disturbing none that stay.
   * @param {number} hand @param {Tile[]} tiles @param {Tile} indicator
   * @param {number[]} [about] the slots that tiles have left, to tell two alike apart, or where one should arrive
   */
  hold(hand, tiles, indicator, about = []) {
    const okey = okeyOf(indicator);
    this.#indicator = indicator;
    if (hand !== this.#hand) {
      this.#hand = hand;
      const sorted = inOrder(tiles, okey);
      const toARow = this.shape.row < ROOMY_ROW ? Math.ceil(tiles.length / this.shape.rows) : DEALT_TO_A_ROW;
      const upperRows = Array.from({ length: this.shape.rows - 1 }, () => sorted.splice(0, toARow));
      return this.layOut(upperRows, sorted);
    }
    let arriving = tiles;
    const order = [...this.slots.keys()].sort((a, b) => Number(about.includes(a)) - Number(about.includes(b)));
    for (const each of order) {
      const tile = this.slots[each];
      if (tile && arriving.includes(tile)) arriving = lessOne(arriving, tile);
      else if (tile) this.slots[each] = this.newest = null;
    }
    for (const tile of arriving) {
      this.newest = this.slotFor(tile, okey);
      this.slots[this.newest] = tile;
      if (about.length) this.#slideIn(this.newest, (this.newest = about[0]), 1);
    }
    if (this.selected !== null && !this.slots[this.selected]) this.selected = null;
    this.#save();
  }

  /** Where a tile goes that was not dragged to a slot. @param {Tile} _tile @param {Tile} _okey */
  slotFor(_tile, _okey) {
    return this.slots.lastIndexOf(null);
  }

  /** @param {number} slot */
  rowOf(slot) {
    return Math.floor(slot / this.shape.row);
  }

  /** @param {number} from @param {number} to */
  move(from, to) {
    const alongTheRow = this.rowOf(from) === this.rowOf(to);
    this.#slideIn(from, to, alongTheRow && from < to ? -1 : 1);
    this.selected = this.newest = null;
    this.#save();
  }

  /** @param {Tile[][]} groups @param {Tile[]} others */
  layOut(groups, others) {
    this.slots = laidOut(groups, others, this.shape);
    this.selected = this.newest = null;
    this.#save();
  }

  forget() {
    localStore.removeItem(this.#key);
  }

  /**
   * As on a wooden rack, the tiles in the way move along by one, as far as the next gap.
   * @param {number} from @param {number} to @param {number} way where they go if they can: 1 is to the right
   */
  #slideIn(from, to, way) {
    let carried = this.slots[from];
    this.slots[from] = null;
    const gapTowards = (/** @type {number} */ side) =>
      this.slots.some((tile, slot) => !tile && this.rowOf(slot) === this.rowOf(to) && (slot - to) * side >= 0);
    const step = gapTowards(way) || !gapTowards(-way) ? way : -way;
    for (let slot = to; carried && this.rowOf(slot) === this.rowOf(to); slot += step) {
      [this.slots[slot], carried] = [carried, this.slots[slot]];
    }
    if (carried) this.slots[this.slots.lastIndexOf(null)] = carried; // the row was full, and its last tile fell off
  }

  #save() {
    localStore.setItem(this.#key, JSON.stringify([this.#hand, this.slots, this.#indicator, this.#turned]));
  }
}
