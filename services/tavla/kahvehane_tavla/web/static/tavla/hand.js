// The player's hand: what taps, drags and keys can do to the play being put together.

import { call } from "../common/api.js";
import { notify } from "../common/notices.js";
import { Refused, wordsFor } from "../common/refusals.js";
import { sound } from "../common/sound.js";
import { BAR, plays } from "./rules.js";

export class Hand {
  /** @type {import("./staging.js").Staging | null} */ staging = null;
  /** The point under the finger, the mouse or the keyboard's focus. @type {number | null} */ over = null;
  #client;

  /** @param {import("../common/table-client.js").TableClient} client */
  constructor(client) {
    this.#client = client;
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
    this.#client.render();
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
    this.#client.render();
  }

  undo() {
    this.open?.undo();
    this.#client.render();
  }

  swap() {
    this.open?.swap();
    this.#client.render();
  }

  async advise() {
    const asked = this.open;
    const staged = `${asked?.moves}`;
    try {
      const { turn, moves } = await call("GET", `/api/tables/${this.#client.page.table}/hint`);
      const isUntouched = asked === this.open && staged === `${asked?.moves}`;
      if (isUntouched && asked?.turn === turn) asked?.follow(moves);
      this.#client.render();
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      notify(error.message);
    }
  }

  async confirm() {
    const staging = this.open;
    if (!staging?.complete) return;
    staging.sent = true;
    this.#client.render();
    const play = { type: "play", turn: staging.turn, moves: staging.moves };
    // A roll that cannot be played passes by itself, so being late with it is no news.
    if (!play.moves.length) return void this.#client.connection.send(play).catch(() => {});
    staging.sent = await this.#client.sendCommand(play);
    this.#client.render();
  }

  /** If the roll leaves no choice, play it, slowly enough to be followed. */
  async playIfForced() {
    const staging = this.open;
    const choices = staging ? plays(staging.start, staging.dice) : [];
    if (!staging || choices.length !== 1) return;
    for (const [n, move] of choices[0].moves.entries()) {
      await this.#client.pauseToShow(n ? 300 : 800);
      if (this.open !== staging || staging.moves.length !== n) return; // the player took over
      this.move([move]);
    }
    await this.#client.pauseToShow(400);
    if (this.open === staging) await this.confirm();
  }
}
