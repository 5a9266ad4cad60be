// "Seri diz" and "Çift diz": the same exact search as the referee's, so that a rack is sorted with no round trip.

import { inPairs } from "../okey/solver.js";
import { COLOURS, FALSE_JOKER, okeyOf, placeOf } from "../okey/tiles.js";
import { faceOf, numberOf, tilesIn } from "./melds.js";

const TILES_FIRST = 1000; // more than any rack's points

/** Every set, and every run of three to five. A longer run is two of these. @type {Meld[]} */
const SHAPES = [];
for (const length of [5, 4, 3]) {
  for (const colour of COLOURS) {
    for (let first = 1; first + length <= 14; first++)
      SHAPES.push({ kind: "run", tiles: Array.from({ length }, (_, n) => colour + (first + n)) });
  }
}
for (const colours of ["rkby", "kby", "rby", "rky", "rkb"]) {
  for (let n = 1; n <= 13; n++) SHAPES.push({ kind: "set", tiles: [...colours].map((colour) => colour + n) });
}
const SHAPES_WITH = Array.from({ length: 52 }, (_, place) =>
  SHAPES.map((meld) => ({ meld, places: meld.tiles.map(placeOf) })).filter(({ places }) => places.includes(place)),
);

/** @typedef {{loss: number, melds: Meld[] | null}} Found Without melds, the loss is at least this. */

/**
 * The melds of the highest value: their points, and `tileValue` for each tile. It minimises what is lost, as the referee does.
 * @param {Tile} indicator @param {Tile[]} tiles @param {boolean} keepOne
 */
function search(indicator, tiles, keepOne, tileValue = 0, limit = Infinity) {
  const okey = okeyOf(indicator);
  const faces = tiles.filter((tile) => tile !== okey).map((tile) => faceOf(tile, okey));
  const counts = Array(52).fill(0);
  for (const face of faces) counts[placeOf(face)] += 1;
  const mostForAnOkey = Math.min(13, Math.max(...faces.map(numberOf), 1) + tiles.length - faces.length);
  /** @type {Map<string, Found>} */
  const known = new Map();

  /** @param {number} okeys @param {boolean} mustKeep @param {number} below @returns {Found} */
  function best(okeys, mustKeep, below) {
    const lowest = counts.findIndex(Boolean);
    if (lowest < 0) return { loss: mustKeep && !okeys ? Infinity : okeys * (mostForAnOkey + tileValue), melds: [] };
    const key = String.fromCharCode(okeys, Number(mustKeep), ...counts);
    let found = known.get(key);
    if (found && (found.melds || found.loss >= below)) return found;
    found = { loss: below, melds: null };
    for (const { loss, meld, held, spare } of stepsFrom(lowest, okeys)) {
      if (loss >= found.loss) break;
      for (const place of held) counts[place] -= 1;
      const rest = best(spare, mustKeep && !!meld, found.loss - loss);
      for (const place of held) counts[place] += 1;
      if (rest.melds && loss + rest.loss < found.loss)
        found = { loss: loss + rest.loss, melds: meld ? [fromRack(meld, held), ...rest.melds] : rest.melds };
    }
    known.set(key, found);
    return found;
  }

  /** The lowest tile is left out, or lies in a shape. The cheapest come first. @param {number} lowest @param {number} okeys */
  function stepsFrom(lowest, okeys) {
    const numberAt = (/** @type {number} */ place) => (place % 13) + 1;
    /** @type {{loss: number, meld?: Meld, held: number[], spare: number}[]} */
    const steps = [{ loss: numberAt(lowest) + tileValue, held: [lowest], spare: okeys }];
    for (const { meld, places } of SHAPES_WITH[lowest]) {
      let spare = okeys;
      let loss = 0;
      for (const place of places) {
        if (counts[place]) continue;
        spare -= 1;
        loss += mostForAnOkey - numberAt(place);
      }
      if (spare >= 0) steps.push({ loss, meld, held: places.filter((place) => counts[place]), spare });
    }
    return steps.sort((a, b) => a.loss - b.loss);
  }

  /** @param {Meld} shape @param {number[]} held @returns {Meld} */
  function fromRack({ kind, tiles: shape }, held) {
    const real = (/** @type {Tile} */ face) => (face === okey ? FALSE_JOKER : face);
    return { kind, tiles: shape.map((face) => (held.includes(placeOf(face)) ? real(face) : okey)) };
  }

  return best(tiles.length - faces.length, keepOne, limit).melds ?? [];
}

/** Those that are worth most. @param {Tile} indicator @param {Tile[]} tiles @param {boolean} keepOne to discard */
export const bestMelds = (indicator, tiles, keepOne) => search(indicator, tiles, keepOne);

/** Melds that hold all the tiles but one, if there are any. @param {Tile} indicator @param {Tile[]} tiles */
export function finishingMelds(indicator, tiles) {
  const melds = search(indicator, tiles, true, TILES_FIRST, 2 * TILES_FIRST);
  return tilesIn(melds).length === tiles.length - 1 ? melds : null;
}

/** @param {Tile} indicator @param {Tile[]} tiles @returns {Meld[]} */
export const bestPairs = (indicator, tiles) => inPairs(indicator, tiles).map((pair) => ({ kind: "pair", tiles: pair }));
