// The okey table's page: it shows each event, and hands the player their turn.

import { byId, dialogById, element, inputById, setText } from "../common/dom.js";
import { notify } from "../common/notices.js";
import { sound } from "../common/sound.js";
import { confirmed, startTablePage } from "../common/table.js";
import { t } from "../common/words.js";
import { drawFelt, fly, placeOfSeat, showHistory } from "./felt.js";
import { Hand } from "./hand.js";
import { handleKeys } from "./keyboard.js";
import { handlePointer } from "./pointer.js";
import { SLOTS } from "./rack.js";
import "./refusals.js";
import { drawResult, handResult, okeyResult } from "./results.js";
import { followSight, leftOf, mayShow, OKEY_EVENTS, rackFact } from "./sight.js";
import { drawTile, holdTile, nameOfTile } from "./tiles.js";

/** @implements {GamePage} */
class Okey {
  events = OKEY_EVENTS;
  #slots = Array.from({ length: SLOTS }, () => element("button", "slot"));
  #client;
  #hand;

  /** @param {import("../common/table-client.js").TableClient} client */
  constructor(client) {
    this.#client = client;
    const hand = (this.#hand = new Hand(client));
    const history = (/** @type {number} */ place) => showHistory(client, hand.sight.felt, place);
    byId("rack").append(...this.#slots);
    for (const place of [0, 1, 2, 3])
      byId(`heap-${place}`).onclick = byId(`count-${place}`).onclick = () => history(place);
    handlePointer(this.#slots, hand, history);
    handleKeys(this.#slots, hand);
    byId("by-groups").onclick = () => hand.sort("groups");
    byId("by-pairs").onclick = () => hand.sort("pairs");
    byId("discard").onclick = () => hand.discard(hand.rack.selected);
    byId("finish").onclick = () => hand.finish(hand.rack.selected);
    byId("show").onclick = () => client.sendCommand({ type: "show", round: client.table.round });
    byId("leave").onclick = () => this.#leave();
  }

  /** @param {Sight} sight */
  show(sight) {
    this.#hand.see(sight);
  }

  /** @param {TableEvent} event */
  async applyEvent(event) {
    const client = this.#client;
    const hand = this.#hand;
    hand.see(followSight(hand.sight, event));
    const { seat, tile } = event;
    const own = seat === client.seat;
    const name = client.nameOf(seat);
    const heapOf = (/** @type {number} */ whose) => byId(`heap-${placeOfSeat(client, whose)}`);
    const holder = () =>
      own ? this.#slots[hand.rack.newest ?? SLOTS / 4] : byId(`plate-${placeOfSeat(client, seat)}`);
    const say = (/** @type {string} */ words) => setText(byId("spoken"), words);
    if (event.type === "received") return say(t("You drew {tile}.", { tile: nameOfTile(tile, hand.okey) }));
    if (["drew", "took", "discarded"].includes(event.type)) {
      this.render();
      sound(event.type === "discarded" ? "hit" : "move");
    }
    if (event.type === "indicator_turned") sound("dice");
    if (event.type === "drew") fly(element("span", "tile back"), byId("pile"), holder());
    if (event.type === "took") {
      fly(drawTile(tile, hand.okey), heapOf(leftOf(seat)), holder());
      say(t("{name} took {tile}.", { name, tile: nameOfTile(tile, hand.okey) }));
    }
    if (event.type === "discarded") {
      fly(drawTile(tile, hand.okey), holder(), heapOf(seat));
      say(t("{name} discarded {tile}.", { name, tile: nameOfTile(tile, hand.okey) }));
      if (own && event.automatic) notify(t("Your time ran out, so a tile was discarded for you."));
      if (hand.sight.felt.mover === client.seat) sound("turn");
    }
    if (event.type === "showed") notify(t("{name} showed the indicator's twin. The others lose 1 each.", { name }));
  }

  render() {
    const { sight, rack, step, okey } = this.#hand;
    const { felt, seat } = sight;
    const { phase } = this.#client.table;
    drawFelt(this.#client, felt, step);
    drawResult(this.#client, felt);
    this.#slots.forEach((slot, n) => {
      const tile = felt.indicator ? rack.slots[n] : null;
      holdTile(slot, tile, okey);
      slot.ariaLabel = tile ? nameOfTile(tile, okey) : t("Empty slot");
      slot.ariaPressed = String(rack.selected === n);
      slot.classList.toggle("newest", rack.newest === n);
    });
    const [status, hint] = this.#statusWords();
    setText(byId("status"), status);
    setText(byId("hint"), hint);
    byId("controls").dataset.step = step;
    inputById("discard").disabled = inputById("finish").disabled = step !== "discard";
    inputById("by-groups").disabled = inputById("by-pairs").disabled = !sight.rack.length;
    const holdsTwin = !!felt.indicator && sight.rack.includes(felt.indicator);
    byId("show").hidden = !(
      seat !== null &&
      holdsTwin &&
      felt.scores.length &&
      felt.shown === null &&
      mayShow(felt, seat)
    );
    byId("leaving").hidden = seat === null || !["playing", "resting"].includes(phase);
    document.body.classList.toggle("watching", seat === null && phase !== "waiting");
    if (phase === "ended") rack.forget();
  }

  fact() {
    return this.#hand.sight.felt.mover === null ? null : rackFact(this.#hand.sight);
  }

  roundResult() {
    return handResult(this.#client, this.#hand.sight.felt);
  }

  /** @param {Outcome} outcome @param {Placing[]} placings */
  tableResult(outcome, placings) {
    return okeyResult(this.#client, this.#hand.sight.felt, outcome, placings);
  }

  #statusWords() {
    const { felt, seat } = this.#hand.sight;
    if (felt.mover === null) return ["", ""];
    if (felt.mover !== seat) return [this.#client.nameOf(felt.mover), t("is playing")];
    return [t("Your turn"), felt.drawn ? t("Discard a tile.") : t("Draw, or take the discard.")];
  }

  async #leave() {
    const { practice } = this.#client.table.setup;
    dialogById("menu").close();
    const question = practice
      ? t("Give up, and leave the table?")
      : t("The computer will play for you until you come back. Leave?");
    const left =
      (await confirmed(question, byId("leave").textContent ?? "")) &&
      (await this.#client.sendCommand({ type: "leave" }));
    if (left && !practice) location.assign("/");
  }
}

startTablePage((client) => new Okey(client));
