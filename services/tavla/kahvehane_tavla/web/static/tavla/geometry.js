// Where everything lies. The set is measured along its length (u) and across it (v), a point being 100 wide.
// On an upright screen it is turned, so that it is as large as it can be.

import { BAR, OFF } from "./rules.js";

export const POINT = 100;
export const FRAME = 46;
export const SPINE = 104;
export const HALF = 6 * POINT;
export const TRAY = { u: FRAME + 2 * HALF + SPINE + 26, width: 98 };
export const LENGTH = TRAY.u + TRAY.width + FRAME;
export const HALVES = [FRAME, FRAME + HALF + SPINE];
const CHECKER = 94;
const SLAB = 28;

export class Geometry {
  /** @param {number} width @param {number} height @param {boolean} mirrored */
  constructor(width, height, mirrored) {
    this.upright = height > width;
    this.mirrored = mirrored;
    const [long, short] = this.upright ? [height, width] : [width, height];
    this.depth = Math.round(Math.min(1340, Math.max(1040, (LENGTH * short) / long)));
    /** Pixels for each unit. */
    this.scale = Math.min(long / LENGTH, short / this.depth);
    this.width = this.upright ? this.depth : LENGTH;
    this.height = this.upright ? LENGTH : this.depth;
    /** How far a point's stack may reach, leaving the middle to the dice. */
    this.reach = this.depth / 2 - FRAME - 52;
  }

  /** The same as `pixels`, for SVG. */
  get matrix() {
    if (this.upright) return this.mirrored ? `0 1 -1 0 ${this.depth} 0` : "0 1 1 0 0 0";
    return this.mirrored ? `-1 0 0 1 ${LENGTH} 0` : "1 0 0 1 0 0";
  }

  /** @param {number} u @param {number} v */
  pixels(u, v) {
    const [x, y] = this.upright ? [v, u] : [u, v];
    return { x: (this.mirrored ? this.width - x : x) * this.scale, y: y * this.scale };
  }

  /** The centre of the nth of `count` checkers on a side's own point. @param {boolean} near @param {number} point @param {number} n @param {number} count */
  checker(near, point, n, count) {
    const { u, edge, inward } = this.#column(near, point);
    if (point === OFF) return this.pixels(u, edge + inward * (SLAB * (n + 0.5) + 4));
    const room = point === BAR ? this.reach - 150 : this.reach;
    const spacing = Math.min(CHECKER, (room - CHECKER) / Math.max(1, count - 1));
    return this.pixels(u, edge + inward * (CHECKER / 2 + 2 + spacing * n));
  }

  /** Where the number of one of the near side's points is written, on the frame. @param {number} point */
  label(point) {
    const { u, edge, inward } = this.#column(true, point);
    return this.pixels(u, edge - (inward * FRAME) / 2);
  }

  /** The box that answers for one of the near side's points. @param {number} point */
  area(point) {
    const { u } = this.#column(true, point);
    const middle = this.depth / 2;
    const [from, to] = point === BAR ? [FRAME, this.depth - FRAME] : point > 12 ? [0, middle] : [middle, this.depth];
    const a = this.pixels(u - POINT / 2, from);
    const b = this.pixels(u + POINT / 2, to);
    return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
  }

  /** The middle of the half with the homes, or of the other. @param {boolean} homeward */
  centre(homeward) {
    return this.pixels(HALVES[homeward ? 1 : 0] + HALF / 2, this.depth / 2);
  }

  /** The cube lies between the trays, or at its owner's end of the bar. @param {boolean | null} nearOwns */
  cube(nearOwns) {
    if (nearOwns === null) return this.pixels(TRAY.u + TRAY.width / 2, this.depth / 2);
    return this.pixels(FRAME + HALF + SPINE / 2, nearOwns ? this.depth - FRAME - 12 : FRAME + 12);
  }

  /** @param {boolean} near @param {number} point */
  #column(near, point) {
    if (point === BAR) {
      // A hit checker waits beside the home that it must enter.
      const inward = near ? -1 : 1;
      return { u: FRAME + HALF + SPINE / 2, edge: this.depth / 2 + inward * 14, inward };
    }
    const bottom = near === point <= 12;
    const fromHome = point <= 12 ? point - 1 : 24 - point;
    const u = HALVES[1] + HALF - (fromHome + 0.5) * POINT - (fromHome < 6 ? 0 : SPINE);
    return {
      u: point === OFF ? TRAY.u + TRAY.width / 2 : u,
      edge: bottom ? this.depth - FRAME : FRAME,
      inward: bottom ? -1 : 1,
    };
  }
}

/** @param {HTMLElement} piece @param {{x: number, y: number}} at */
export function put(piece, { x, y }) {
  piece.style.translate = `${x}px ${y}px`;
}
