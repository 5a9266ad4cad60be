// "Seri diz" and "Çift diz": the same exact search as the referee's, so that a rack is sorted with no round trip.

import { lessOne } from "./sight.js";
import { COLOURS, FALSE_JOKER, okeyOf, placeOf } from "./tiles.js";

/** Every set, and every run of three to five. A longer run is two of these. @type {Tile[][]} */
const SHAPES = [];
const LINE = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 1];
for (const length of [5, 4, 3]) {
  for (const colour of COLOURS) {
    for (let at = 0; at + length <= LINE.length; at++) SHAPES.push(LINE.slice(at, at + length).map((n) => colour + n));
  }
}
for (const colours of ["rkby", "kby", "rby", "rky", "rkb"]) {
  for (let n = 1; n <= 13; n++) SHAPES.push([...colours].map((colour) => colour + n));
}

/** By colour and number, a false joker where it counts, and okeys last. @param {Tile[]} tiles @param {Tile} okey */
export function inOrder(tiles, okey) {
  const place = (/** @type {Tile} */ tile) => (tile === okey ? 52 : placeOf(tile === FALSE_JOKER ? okey : tile));
  return tiles.toSorted((a, b) => place(a) - place(b));
}

/** Sets and runs that hold as many of the tiles as can be. @param {Tile} indicator @param {Tile[]} tiles */
export function inGroups(indicator, tiles) {
  const okey = okeyOf(indicator);
  const shapes = SHAPES.map((shape) => shape.map((face) => (face === okey ? FALSE_JOKER : face)));
  /** @type {Map<string, Tile[][]>} */
  const memo = new Map();

  /** The lowest tile is left out, or lies in a shape. @param {Tile[]} hand @returns {Tile[][]} */
  function best(hand) {
    if (hand.length < 3) return [];
    let found = memo.get(`${hand}`);
    if (found) return found;
    found = [];
    for (const shape of shapes.filter((each) => each.includes(hand[0]))) {
      const group = shape.map((tile) => (hand.includes(tile) ? tile : okey));
      const rest = group.reduce(lessOne, hand);
      if (rest.length + group.length > hand.length) continue; // not enough okeys
      const groups = [group, ...best(rest)];
      if (groups.flat().length > found.flat().length) found = groups;
    }
    const skipping = best(hand.slice(1));
    if (skipping.flat().length > found.flat().length) found = skipping;
    memo.set(`${hand}`, found);
    return found;
  }
  return best(inOrder(tiles, okey));
}

/** @param {Tile} indicator @param {Tile[]} tiles */
export function inPairs(indicator, tiles) {
  const okey = okeyOf(indicator);
  const copies = (/** @type {Tile} */ tile) => tiles.filter((each) => each === tile).length;
  const plain = inOrder([...new Set(tiles)], okey).filter((tile) => tile !== okey);
  const pairs = plain.filter((tile) => copies(tile) === 2).map((tile) => [tile, tile]);
  const singles = plain.filter((tile) => copies(tile) === 1);
  if (copies(okey) === 2 && !singles.length) return [...pairs, [okey, okey]];
  return [...pairs, ...singles.slice(0, copies(okey)).map((tile) => [tile, okey])];
}
