// "İpucu" at a table against the computer: it marks what the coach would play, and says why.

import { call } from "../../common/api.js";
import { byId, element, inputById } from "../../common/dom.js";
import { notify } from "../../common/notices.js";
import { Refused } from "../../common/refusals.js";
import { drawGroups } from "../tiles.js";
import { choicesIn } from "./choices.js";
import { hintWords } from "./reasons.js";

export class TableHint {
  /** @type {{moment: string, advice: Advice} | null} */ #answer = null;
  /** @type {Advice | null} */ #onShow = null;
  /** The moment that a request is on its way for. */ #askedAt = "";
  #note = element("div", "advice-note");
  #hand;
  #slots;

  /** @param {import("../base-hand.js").BaseHand<any>} hand @param {HTMLElement[]} slots */
  constructor(hand, slots) {
    this.#hand = hand;
    this.#slots = slots;
    this.#note.role = "status";
    byId("notice").after(this.#note);
    byId("advise").onclick = () => this.ask();
  }

  async ask() {
    const { client, moment, step } = this.#hand;
    if (!step || this.#askedAt === moment || this.#answer?.moment === moment) return;
    this.#askedAt = moment;
    try {
      const advice = await call("GET", `/api/tables/${client.page.table}/hint`);
      if (moment === this.#hand.moment) this.#answer = { moment, advice };
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (moment === this.#hand.moment) notify(error.message);
    }
    if (this.#askedAt === moment) this.#askedAt = "";
    client.render();
  }

  draw() {
    const { moment, step, rack, okey } = this.#hand;
    const advice = step && this.#answer?.moment === moment ? this.#answer.advice : null;
    const best = advice && choicesIn(advice)[0];
    inputById("advise").disabled = !step;
    if (advice !== this.#onShow) {
      const laid = best?.laid.length ? [element("div", "groups", ...drawGroups(best.laid, okey))] : [];
      this.#note.replaceChildren(...(advice ? [element("p", "", hintWords(advice)), ...laid] : []));
      this.#onShow = advice;
    }
    byId("pile").classList.toggle("advised", best?.action === "draw" && !best.tile);
    byId("heap-3").classList.toggle("advised", best?.action === "take");
    const toLay = best?.laid.flat() ?? [];
    const tiles = toLay.length ? toLay : best?.tile && best.action !== "take" ? [best.tile] : [];
    const marked = slotsHolding(rack.slots, tiles);
    this.#slots.forEach((slot, n) => slot.classList.toggle("advised", marked.includes(n)));
  }
}

/** Of two alike, the later one, since loose tiles lie at the far end. @param {(Tile | null)[]} slots @param {Tile[]} tiles */
function slotsHolding(slots, tiles) {
  /** @type {number[]} */
  const found = [];
  for (const tile of tiles) found.push(slots.findLastIndex((held, n) => held === tile && !found.includes(n)));
  return found;
}
