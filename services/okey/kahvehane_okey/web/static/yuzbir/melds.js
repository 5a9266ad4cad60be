// Runs, sets and pairs. The twin of the referee's `melds`.

import { COLOURS, FALSE_JOKER } from "../okey/tiles.js";

/** The colour and number that it counts as, unless it is wild. @param {Tile} tile @param {Tile} okey */
export const faceOf = (tile, okey) => (tile === FALSE_JOKER ? okey : tile);

/** @param {Tile} face */
export const numberOf = (face) => Number(face.slice(1));

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** @param {Meld[]} melds */
export const tilesIn = (melds) => melds.flatMap((meld) => meld.tiles);

/** @param {Meld} meld @param {Tile} okey */
const realFaces = ({ tiles }, okey) =>
  tiles.flatMap((tile, place) => (tile === okey ? [] : [{ place, face: faceOf(tile, okey) }]));

/** @param {Meld} meld @param {Tile} okey */
export function isValid(meld, okey) {
  const real = realFaces(meld, okey);
  const faces = new Set(real.map(({ face }) => face));
  const size = meld.tiles.length;
  if (meld.kind === "pair") return size === 2 && faces.size <= 1;
  if (size < 3 || !real.length) return false;
  if (meld.kind === "set")
    return size <= 4 && faces.size === real.length && new Set([...faces].map(numberOf)).size === 1;
  const fitsTheLine = !!faceInRun(meld, 0, okey) && !!faceInRun(meld, size - 1, okey);
  return meld.kind === "run" && fitsTheLine && real.every(({ place, face }) => face === faceInRun(meld, place, okey));
}

/** A pair has none. @param {Meld} meld @param {Tile} okey */
export function worth(meld, okey) {
  if (meld.kind === "pair") return 0;
  const [{ place, face }] = realFaces(meld, okey);
  return sum(meld.tiles.map((_, n) => numberOf(face) + (meld.kind === "run" ? n - place : 0)));
}

/** @param {Meld[]} melds @param {Tile} okey */
export const pointsOf = (melds, okey) => sum(melds.map((meld) => worth(meld, okey)));

/** Where this tile could be laid off, the high end first. @param {Meld} meld @param {Tile} tile @param {Tile} okey @returns {End[]} */
export function openEnds(meld, tile, okey) {
  const fits = (/** @type {Tile | null} */ face) => !!face && (tile === okey || face === faceOf(tile, okey));
  if (meld.kind === "pair") return [];
  if (meld.kind === "set") return meld.tiles.length === 3 && missingColours(meld, okey).some(fits) ? ["high"] : [];
  /** @type {End[]} */
  const ends = ["high", "low"];
  return ends.filter((end) => fits(faceInRun(meld, end === "high" ? meld.tiles.length : -1, okey)));
}

/** The place of an okey that stands for this tile, or -1. @param {Meld} meld @param {Tile} tile @param {Tile} okey */
export function placeToSwap(meld, tile, okey) {
  const face = faceOf(tile, okey);
  const standsFor = (/** @type {number} */ place) => {
    if (meld.kind === "run") return faceInRun(meld, place, okey) === face;
    if (meld.kind === "pair") return realFaces(meld, okey)[0]?.face === face;
    return meld.tiles.length === 4 && missingColours(meld, okey).includes(face);
  };
  return tile === okey ? -1 : meld.tiles.findIndex((each, place) => each === okey && standsFor(place));
}

/** Whether it could be laid off on this meld, or swapped for its okey. @param {Meld} meld @param {Tile} tile @param {Tile} okey */
export const takes = (meld, tile, okey) => openEnds(meld, tile, okey).length > 0 || placeToSwap(meld, tile, okey) >= 0;

/** Whether it is "işlek". @param {Meld[]} melds @param {Tile} tile @param {Tile} okey */
export const isPlayable = (melds, tile, okey) => melds.some((meld) => takes(meld, tile, okey));

/** @param {Meld} meld @param {Tile} okey */
function missingColours(meld, okey) {
  const faces = realFaces(meld, okey).map(({ face }) => face);
  return [...COLOURS].map((colour) => colour + numberOf(faces[0])).filter((face) => !faces.includes(face));
}

/** @param {Meld} meld @param {number} place @param {Tile} okey */
function faceInRun(meld, place, okey) {
  const [known] = realFaces(meld, okey);
  const number = numberOf(known.face) + place - known.place;
  return number >= 1 && number <= 13 ? known.face[0] + number : null;
}
