// The doubling cube on the board.

import { element, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { put } from "./geometry.js";

/**
 * @typedef {object} CubeShown
 * @property {number} value
 * @property {number | null} seat who owns it, or is offered it
 * @property {boolean} offered
 * @property {boolean} crawford
 */

/** @param {Pick<Match, "cube" | "owner" | "crawford" | "choice" | "mover">} match @returns {CubeShown | null} */
export function cubeOf({ cube, owner = null, crawford = false, choice, mover }) {
  if (!cube) return null;
  if (choice === "doubled") return { value: 2 * cube, seat: 1 - Number(mover), offered: true, crawford };
  return { value: cube, seat: owner, offered: false, crawford };
}

export class Cube {
  #piece = Object.assign(element("div", "cube"), { role: "img", hidden: true });

  /** @param {HTMLElement} layer */
  constructor(layer) {
    layer.append(this.#piece);
  }

  /** @param {CubeShown | null} cube @param {import("./geometry.js").Geometry} geometry @param {number} near */
  show(cube, geometry, near) {
    const piece = this.#piece;
    piece.hidden = !cube;
    if (!cube) return;
    const { value, seat, offered, crawford } = cube;
    setText(piece, crawford ? "C" : String(value));
    piece.ariaLabel = crawford ? t("Crawford game") : t("Cube: {value}", { value });
    piece.classList.toggle("offered", offered);
    piece.classList.toggle("idle", crawford);
    piece.classList.toggle("high", value > 99);
    put(piece, offered ? geometry.centre(seat === near) : geometry.cube(seat === null ? null : seat === near));
  }
}
