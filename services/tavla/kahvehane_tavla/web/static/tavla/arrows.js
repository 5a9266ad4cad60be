// A play drawn over the board, one arrow for each move.

import { drawn } from "../common/dom.js";
import { after, landing, OFF } from "./rules.js";

/**
 * @typedef {object} Sketch
 * @property {"better" | "worse" | "plain"} kind
 * @property {number} seat
 * @property {Position} from the position before the play, as that seat sees it
 * @property {Move[]} moves
 */

/** @param {Sketch} sketch @param {import("./geometry.js").Geometry} geometry @param {number} near */
export function arrowsOf({ kind, seat, from, moves }, geometry, near) {
  /** @param {number} point @param {Position} position */
  const top = (point, [side]) => {
    const count = point === OFF ? 15 - side.reduce((a, b) => a + b) : side[point - 1];
    return geometry.checker(seat === near, point, count - 1, count);
  };
  let position = from;
  return moves.map((move) => {
    const start = top(move[0], position);
    position = after(position, move);
    return arrow(kind, start, top(landing(move), position), geometry.scale);
  });
}

/** @param {string} kind @param {{x: number, y: number}} start @param {{x: number, y: number}} end @param {number} unit */
function arrow(kind, start, end, unit) {
  const length = Math.hypot(end.x - start.x, end.y - start.y) / unit;
  const angle = (Math.atan2(end.y - start.y, end.x - start.x) * 180) / Math.PI;
  const neck = length - 52;
  return drawn("path", {
    class: `arrow ${kind}`,
    d: `M0-7A7 7 0 0 0 0 7L${neck} 12V30L${length} 0L${neck}-30V-12Z`,
    transform: `translate(${start.x} ${start.y}) rotate(${angle}) scale(${unit})`,
  });
}
