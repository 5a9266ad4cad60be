// Throwing one's own dice, with a tap or a flick. The roll is already fixed: this only holds back its showing.

import { byId, isInDialog } from "../common/dom.js";
import { prefers, remember } from "../common/preferences.js";

/** The player's clock runs meanwhile, so the dice do not wait for long. */
const FALL_AFTER_MILLISECONDS = 6000;
const SHORTEST_FLICK = 20;

export class OwnThrow {
  #button = byId("throw");
  #isSkipped = false;

  constructor() {
    remember("throw");
  }

  get isAwaited() {
    return !this.#button.hidden;
  }

  /** The player has asked for this roll with a button, and that was their throw. */
  skipNext() {
    this.#isSkipped = true;
  }

  /** @returns {Promise<number> | null} the angle of the throw once it is made; null if none is wanted */
  offer() {
    const isWanted = prefers("throw") && !this.#isSkipped && !document.hidden;
    this.#isSkipped = false;
    if (!isWanted) return null;
    const button = this.#button;
    button.hidden = false;
    if (!isInDialog()) button.focus({ preventScroll: true });
    return new Promise((resolve) => {
      const thrown = (angle = 0) => {
        clearTimeout(timer);
        button.hidden = true;
        resolve(angle);
      };
      const timer = setTimeout(thrown, FALL_AFTER_MILLISECONDS);
      button.onclick = () => thrown();
      button.onpointerup = null;
      button.onpointerdown = (down) => {
        button.setPointerCapture(down.pointerId);
        button.onpointerup = (up) => {
          const [across, along] = [up.clientX - down.clientX, up.clientY - down.clientY];
          if (Math.hypot(across, along) >= SHORTEST_FLICK) thrown(Math.atan2(along, across));
        };
      };
    });
  }
}
