// The dice on the board, and the name of their roll.

import { element, setText } from "../common/dom.js";
import { motionWanted } from "../common/timing.js";
import { t } from "../common/words.js";
import { put } from "./geometry.js";
import { nameOfRoll } from "./names.js";

/** Which cells of a three-by-three grid carry a pip. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/**
 * @typedef {object} Throw
 * @property {number[]} dice two, or four for a double
 * @property {number[]} unused
 * @property {number | null} seat whose they are; null in an opening roll, where each seat throws one
 */

export class Dice {
  button = element("button", "dice");
  #name = element("div", "roll-name");
  #faces = "";

  /** @param {HTMLElement} layer */
  constructor(layer) {
    this.#name.lang = "tr";
    layer.append(this.#name, this.button);
  }

  /** @param {Throw | null} thrown @param {import("./geometry.js").Geometry} geometry @param {number} near */
  show(thrown, geometry, near) {
    this.button.hidden = !thrown;
    this.#name.hidden = !thrown || thrown.seat === null;
    if (!thrown) return;
    const { dice, unused, seat } = thrown;
    if (this.#faces !== `${seat}/${dice}`) {
      this.#faces = `${seat}/${dice}`;
      this.button.replaceChildren(...dice.map((value, n) => die(value, seat === null ? n : 0)));
    }
    // Of four alike, the first are the ones used.
    const left = [...unused];
    for (let n = dice.length - 1; n >= 0; n--) {
      const at = left.indexOf(dice[n]);
      this.button.children[n].classList.toggle("used", at < 0);
      if (at >= 0) left.splice(at, 1);
    }
    this.button.ariaLabel = t("Dice: {dice}", { dice: dice.join(", ") });
    setText(this.#name, nameOfRoll(dice));
    put(this.button, geometry.centre(seat !== 1 - near));
    put(this.#name, geometry.centre(seat === 1 - near));
  }

  /** @param {number} [angle] the way they were flicked, in radians; by default to the right */
  tumble(angle = 0) {
    if (!motionWanted()) return;
    for (const each of this.button.children) {
      const spin = 300 + 240 * Math.random();
      const distance = -160 - 120 * Math.random();
      const way = angle + 0.5 * (Math.random() - 0.5);
      const from = `translate(${distance * Math.cos(way)}%, ${distance * Math.sin(way)}%) rotate(${-spin}deg) scale(1.5)`;
      each.animate(
        { transform: [from, "none"], opacity: [0, 1, 1, 1] },
        { duration: 420, easing: "cubic-bezier(.2,.7,.3,1)" },
      );
    }
    this.#name.animate({ opacity: [0, 0, 1] }, 520);
  }
}

/** Bone, like the light checkers; only an opening die takes its thrower's colour. @param {number} value @param {number} seat */
function die(value, seat) {
  const cells = Array.from({ length: 9 }, (_, cell) => element("i", PIPS[value - 1].includes(cell) ? "pip" : ""));
  const made = element("span", `die seat-${seat}`, ...cells);
  made.dataset.value = String(value);
  return made;
}
