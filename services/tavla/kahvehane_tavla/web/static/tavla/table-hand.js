// The hand at a real table, where a play is sent, and can be advised or forced.

import { call } from "../common/api.js";
import { notify } from "../common/notices.js";
import { Refused } from "../common/refusals.js";
import { Hand } from "./hand.js";
import { plays } from "./rules.js";

/** @typedef {import("../common/table-client.js").TableClient} TableClient */

export class TableHand extends Hand {
  /** The computer's advice about the cube. @type {{turn: number, action: CubeAction} | null} */
  cubeAdvice = null;
  #client;
  #isAsked;
  #onChange = () => {};

  /** @param {TableClient} client @param {() => boolean} isAsked whether the opponent's offer awaits an answer */
  constructor(client, isAsked) {
    super(
      () => client.render(),
      (staging) => send(client, staging),
    );
    this.#client = client;
    this.#isAsked = isAsked;
    client.watch(() => this.#onChange());
  }

  async advise() {
    const asked = this.open;
    const staged = `${asked?.moves}`;
    try {
      const { turn, moves, cube } = await call("GET", `/api/tables/${this.#client.page.table}/hint`);
      const isUntouched = asked === this.open && staged === `${asked?.moves}`;
      if (cube) this.cubeAdvice = { turn, action: cube };
      else if (isUntouched && asked?.turn === turn) asked?.follow(moves);
      this.#client.render();
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      notify(error.message);
    }
  }

  /** If the roll leaves no choice, play it, slowly enough to be followed. */
  async playIfForced() {
    const staging = this.open;
    const choices = staging ? plays(staging.start, staging.dice) : [];
    if (!staging || choices.length !== 1) return;
    for (const [n, move] of choices[0].moves.entries()) {
      await this.#pause(n ? 300 : 800);
      if (this.open !== staging || staging.moves.length !== n) return; // the player took over
      this.move([move]);
    }
    await this.#pause(400);
    if (this.open === staging) this.confirm();
  }

  /** A play declines an open offer, so one that makes itself waits for the player's answer. @param {number} milliseconds */
  async #pause(milliseconds) {
    await this.#client.pauseToShow(milliseconds);
    while (this.#isAsked()) await new Promise((resolve) => (this.#onChange = () => resolve(null)));
  }
}

/** @param {TableClient} client @param {import("./staging.js").Staging} staging */
async function send(client, staging) {
  const play = /** @type {const} */ ({ type: "play", turn: staging.turn, moves: staging.moves });
  // A roll that cannot be played passes by itself, so being late with it is no news.
  if (!play.moves.length) return void client.connection.send(play).catch(() => {});
  staging.sent = await client.sendCommand(play);
  client.render();
}
