// "Seri diz" and "Çift diz": the same exact search as the referee's, so that a rack is sorted with no round trip.

import { inPairs } from "../okey/solver.js";
import { COLOURS, FALSE_JOKER, okeyOf, placeOf } from "../okey/tiles.js";
import { faceOf, numberOf, sum, tilesIn } from "./melds.js";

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
  SHAPES.map((meld) => ({ meld, places: meld.tiles.map(placeOf), points: sum(meld.tiles.map(numberOf)) })).filter(
    ({ places }) => places.includes(place),
  ),
);

/** @typedef {{value: number, melds: Meld[]}} Found */

/** The melds of the highest value: their points, and `tileValue` for each tile. @param {Tile} indicator @param {Tile[]} tiles @param {boolean} keepOne */
function search(indicator, tiles, keepOne, tileValue = 0) {
  const okey = okeyOf(indicator);
  const counts = Array(52).fill(0);
  for (const tile of tiles) if (tile !== okey) counts[placeOf(faceOf(tile, okey))] += 1;
  /** @type {Map<string, Found>} */
  const known = new Map();

  /** The lowest tile is left out, or lies in a shape. @param {number} okeys @param {boolean} mustKeep @returns {Found} */
  function best(okeys, mustKeep) {
    const lowest = counts.findIndex(Boolean);
    if (lowest < 0) return { value: mustKeep && !okeys ? -Infinity : 0, melds: [] };
    const key = `${okeys}${mustKeep}${counts.join("")}`;
    let found = known.get(key);
    if (found) return found;
    found = without([lowest], okeys, false);
    for (const { meld, places, points } of SHAPES_WITH[lowest]) {
      const held = places.filter((place) => counts[place]);
      const spare = okeys - (places.length - held.length);
      if (spare < 0) continue;
      const rest = without(held, spare, mustKeep);
      const value = points + tileValue * places.length + rest.value;
      if (value > found.value) found = { value, melds: [fromRack(meld, held), ...rest.melds] };
    }
    known.set(key, found);
    return found;
  }

  /** @param {number[]} places @param {number} okeys @param {boolean} mustKeep */
  function without(places, okeys, mustKeep) {
    for (const place of places) counts[place] -= 1;
    const found = best(okeys, mustKeep);
    for (const place of places) counts[place] += 1;
    return found;
  }

  /** @param {Meld} shape @param {number[]} held @returns {Meld} */
  function fromRack({ kind, tiles: faces }, held) {
    const real = (/** @type {Tile} */ face) => (face === okey ? FALSE_JOKER : face);
    return { kind, tiles: faces.map((face) => (held.includes(placeOf(face)) ? real(face) : okey)) };
  }

  return best(tiles.filter((tile) => tile === okey).length, keepOne).melds;
}

/** Those that are worth most. @param {Tile} indicator @param {Tile[]} tiles @param {boolean} keepOne to discard */
export const bestMelds = (indicator, tiles, keepOne) => search(indicator, tiles, keepOne);

/** Melds that hold all the tiles but one, if there are any. @param {Tile} indicator @param {Tile[]} tiles */
export function finishingMelds(indicator, tiles) {
  const melds = search(indicator, tiles, true, TILES_FIRST);
  return tilesIn(melds).length === tiles.length - 1 ? melds : null;
}

/** @param {Tile} indicator @param {Tile[]} tiles @returns {Meld[]} */
export const bestPairs = (indicator, tiles) => inPairs(indicator, tiles).map((pair) => ({ kind: "pair", tiles: pair }));
