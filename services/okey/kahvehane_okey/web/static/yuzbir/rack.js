// A larger rack, on which neighbouring tiles are read as a meld.

import { Rack } from "../okey/rack.js";
import { okeyOf } from "../okey/tiles.js";
import { isValid, worth } from "./melds.js";

/** @type {import("../okey/rack.js").RackShapes} */
const SHAPES = {
  usual: { row: 11, rows: 3 },
  upright: { row: 9, rows: 4 },
  uprightHeight: 740,
};

/** A run may be arranged downwards. @param {Tile[]} tiles @param {Tile} okey */
function readingsOf(tiles, okey) {
  /** @type {Meld[]} */
  const tries = [
    { kind: "pair", tiles },
    { kind: "run", tiles },
    { kind: "set", tiles },
  ];
  const valid = (/** @type {Meld} */ meld) => isValid(meld, okey);
  const readings = tries.filter(valid).sort((a, b) => worth(b, okey) - worth(a, okey));
  return readings.length ? readings : [{ ...tries[1], tiles: tiles.toReversed() }].filter(valid);
}

export class Rack101 extends Rack {
  /** @param {string} table */
  constructor(table) {
    super(table, SHAPES);
  }

  /** The groups between gaps that are melds or pairs. @param {Tile} okey @returns {Arranged[]} */
  arranged(okey, tiles = this.slots) {
    const groups = this.stretches(tiles);
    const read = (/** @type {number[]} */ slots) =>
      readingsOf(
        slots.map((slot) => tiles[slot] ?? ""),
        okey,
      );
    return groups.map((slots) => ({ slots, readings: read(slots) })).filter(({ readings }) => readings.length);
  }

  /** Here a stretch is one meld or none. @param {Tile[]} tiles @param {Tile} indicator */
  countGrouped(tiles, indicator) {
    return readingsOf(tiles, okeyOf(indicator)).length ? tiles.length : 0;
  }

  /** The last empty slot that spoils no meld. @param {Tile} tile @param {Tile} okey */
  slotFor(tile, okey) {
    const melds = this.arranged(okey).length;
    const isHarmless = (/** @type {number} */ slot) => this.arranged(okey, this.slots.with(slot, tile)).length >= melds;
    const harmless = this.slots.findLastIndex((held, slot) => !held && isHarmless(slot));
    return harmless < 0 ? super.slotFor(tile, okey) : harmless;
  }
}
