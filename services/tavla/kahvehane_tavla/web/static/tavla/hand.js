// The player's hand: what taps, drags and keys can do to the play being put together.

import { notify } from "../common/notices.js";
import { wordsFor } from "../common/refusals.js";
import { sound } from "../common/sound.js";
import { BAR } from "./rules.js";

export class Hand {
  /** @type {import("./staging.js").Staging | null} */ staging = null;
  /** The point under the finger, the mouse or the keyboard's focus. @type {number | null} */ over = null;
  #changed;
  #submit;

  /** @param {() => void} changed @param {(staging: import("./staging.js").Staging) => void} submit */
  constructor(changed, submit) {
    this.#changed = changed;
    this.#submit = submit;
  }

  /** The play, while it can still be changed. */
  get open() {
    return this.staging?.sent ? null : this.staging;
  }

  /** Where the checker under the hand can land, and how. */
  get routes() {
    return this.open && this.over !== null ? this.open.routes(this.over) : new Map();
  }

  /** @param {number | null} point */
  hover(point) {
    if (point === this.over) return;
    this.over = point;
    this.#changed();
  }

  /** @param {number} point @param {number} [die] */
  tap(point, die) {
    const staging = this.open;
    if (!staging || staging.complete || !staging.position[0][point - 1]) return;
    const move = staging.tap(point, die);
    if (move) this.move([move]);
    else if (!die) notify(wordsFor(staging.whyNot(point) ?? ""), 2000);
  }

  /** @param {Move[]} moves */
  move(moves) {
    const staging = this.open;
    if (!staging) return;
    const hitSoFar = staging.position[1][BAR - 1];
    staging.add(moves);
    sound(staging.position[1][BAR - 1] > hitSoFar ? "hit" : "move");
    this.#changed();
  }

  undo() {
    this.open?.undo();
    this.#changed();
  }

  swap() {
    this.open?.swap();
    this.#changed();
  }

  confirm() {
    const staging = this.open;
    if (!staging?.complete) return;
    staging.sent = true;
    this.#changed();
    this.#submit(staging);
  }
}
