// How fast the computer seems to play at a practice table. The server is brisk there, and the page adds the rest.

import { localStore } from "./storage.js";
import { sleep } from "./timing.js";

/** Multiples of the usual time. @type {Record<string, number>} */
const PACES = { slow: 2.2, usual: 1, brisk: 0 };
const PACES_FOR_A_PASS = 2; // a roll that cannot be played must stay long enough to be understood

export class ComputerPace {
  #usual;
  #chosen = localStore.getItem("pace") ?? "usual";
  #shownAt = 0;

  /** @param {number} usual in milliseconds */
  constructor(usual) {
    this.#usual = usual;
    for (const choice of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("#pace input"))) {
      choice.checked = choice.value === this.#chosen;
      choice.onchange = () => {
        this.#chosen = choice.value;
        localStore.setItem("pace", choice.value);
      };
    }
  }

  noteShown() {
    this.#shownAt = performance.now();
  }

  /** Until the next commit may be shown. @param {Table} shown @param {Table} latest */
  async waitFor({ setup, seats, turn }, latest) {
    const isComputersTurn = setup.practice && turn && seats[turn.seat].computer;
    if (!isComputersTurn || document.hidden || latest.phase !== "playing") return;
    const paces = PACES[this.#chosen] * (turn.forced ? PACES_FOR_A_PASS : 1);
    const left = this.#shownAt + paces * this.#usual - performance.now();
    if (left > 0) await sleep(left);
  }
}
