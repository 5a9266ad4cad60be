// The thirty checkers. Told a position, they find their own way there, so every change is animated.

import { element, setAttribute } from "../common/dom.js";
import { put } from "./geometry.js";
import { BAR, borneOff, CHECKERS, OFF } from "./rules.js";

const COUNTABLE = 6; // at a glance. A taller stack wears its number.

export class Checkers {
  /** By seat, then by the seat's own point from OFF to BAR. @type {HTMLElement[][][]} */
  #stacks;
  /** The one in the player's hand, which stays where it is held. @type {HTMLElement | null} */
  held = null;

  /** @param {HTMLElement} layer */
  constructor(layer) {
    this.#stacks = [0, 1].map((seat) => {
      const all = Array.from({ length: CHECKERS }, () => element("div", `checker seat-${seat}`));
      layer.append(...all);
      return Array.from({ length: BAR + 1 }, (_, point) => (point === OFF ? all : []));
    });
  }

  /** @param {number} seat @param {number} point */
  stack(seat, point) {
    return this.#stacks[seat][point];
  }

  /** @param {Side[]} sides by seat @param {import("./geometry.js").Geometry} geometry @param {number} near the seat at the bottom */
  arrange(sides, geometry, near) {
    this.#stacks.forEach((stacks, seat) => {
      const wanted = [borneOff(sides[seat]), ...sides[seat]];
      const lifted = stacks.flatMap((stack, point) => stack.splice(wanted[point]));
      stacks.forEach((stack, point) => {
        const arriving = lifted.splice(0, wanted[point] - stack.length);
        stack.push(...arriving);
        stack.forEach((checker, n) => {
          checker.classList.toggle("off", point === OFF);
          checker.classList.remove("movable", "arrived");
          setAttribute(checker, "data-at", String(point));
          const wearsCount = point !== OFF && n >= COUNTABLE && n === stack.length - 1;
          setAttribute(checker, "data-count", wearsCount ? String(n + 1) : "");
          checker.style.zIndex = String(n + 1);
          if (checker !== this.held) put(checker, geometry.checker(seat === near, point, n, stack.length));
        });
        // Over the others for as long as it travels.
        for (const checker of arriving) checker.animate({ zIndex: ["var(--z-moving)", "var(--z-moving)"] }, 260);
      });
    });
  }
}
