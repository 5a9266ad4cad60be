// Fits stretches of tiles into the rows of a rack, with a gap between each and the next.

/** @typedef {import("./rack.js").RackShape} RackShape */
/** @typedef {(tiles: Tile[]) => number} CountGrouped how many tiles of a stretch lie in sets, runs or pairs */

/**
 * The stretches from the left, and the other tiles at the far end. If there are too few slots for every gap,
 * the stretches that hold least join the other tiles.
 * @param {Tile[][]} stretches @param {Tile[]} others @param {RackShape} shape @param {CountGrouped} countGrouped
 * @returns {(Tile | null)[]}
 */
export function packed(stretches, others, shape, countGrouped) {
  const pieces = stretches.filter((each) => each.length).flatMap((each) => inPieces(each, shape.row, countGrouped));
  const bestFirst = pieces.toSorted((a, b) => countGrouped(b) - countGrouped(a) || b.length - a.length);
  for (let count = pieces.length; count > 0; count--) {
    const given = bestFirst.slice(count);
    const kept = pieces.filter((each) => !given.includes(each));
    const loose = [...pieces.filter((each) => given.includes(each)).flat(), ...others];
    const rows = rowsFor(kept, loose.length, shape);
    if (rows) return withLooseTiles(rows, loose, shape.row);
  }
  return withLooseTiles(Array(shape.rows).fill([]), [...pieces.flat(), ...others], shape.row);
}

/** A stretch longer than a row is cut where that spoils least, and nearest its middle. @param {Tile[]} tiles @param {number} width @param {CountGrouped} countGrouped */
function inPieces(tiles, width, countGrouped) {
  if (tiles.length <= width) return [tiles];
  const middle = Math.ceil(tiles.length / 2);
  const piecesAt = (/** @type {number} */ cut) => [tiles.slice(0, cut), tiles.slice(cut)];
  const grouped = (/** @type {number} */ cut) => countGrouped(tiles.slice(0, cut)) + countGrouped(tiles.slice(cut));
  const cuts = [...tiles.keys()].filter((cut) => cut <= width && tiles.length - cut <= width);
  cuts.sort((a, b) => grouped(b) - grouped(a) || Math.abs(a - middle) - Math.abs(b - middle));
  return piecesAt(cuts[0]);
}

/**
 * Each stretch, with its gap, in the first row that leaves room for the rest. Null if there is no way.
 * @param {Tile[][]} stretches @param {number} spare how many slots must stay free @param {RackShape} shape
 */
function rowsFor(stretches, spare, { row: width, rows: height }) {
  const tried = new Set();

  /** @param {(Tile | null)[][]} rows @param {number} next @returns {(Tile | null)[][] | null} */
  function fill(rows, next) {
    const lengths = rows.map((row) => row.length);
    const free = lengths.reduce((total, length) => total + Math.max(0, width - length), 0);
    const key = `${lengths.toSorted()}`;
    if (free < spare || tried.has(key)) return null;
    if (next === stretches.length) return rows;
    tried.add(key);
    for (const [n, row] of rows.entries()) {
      if (row.length + stretches[next].length > width) continue;
      const filled = fill(rows.with(n, [...row, ...stretches[next], null]), next + 1);
      if (filled) return filled;
    }
    return null;
  }

  return fill(Array(height).fill([]), 0);
}

/** @param {(Tile | null)[][]} rows @param {Tile[]} loose @param {number} width */
function withLooseTiles(rows, loose, width) {
  const waiting = [...loose];
  const filled = rows.toReversed().map((row) => {
    const free = Math.max(0, width - row.length);
    const end = waiting.splice(Math.max(0, waiting.length - free));
    return [...row, ...Array(free - end.length).fill(null), ...end].slice(0, width);
  });
  return filled.toReversed().flat();
}
