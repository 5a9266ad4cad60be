// What the table's page does in either ruleset: the rack, the draws and discards, the status, and leaving.

import { withBase } from "../common/base-path.js";
import { byId, dialogById, element, inputById, setText } from "../common/dom.js";
import { notify } from "../common/notices.js";
import { sound } from "../common/sound.js";
import { confirmed } from "../common/table.js";
import { t } from "../common/words.js";
import { TableHint } from "./coach/hint.js";
import { fly, placeOfSeat, showHistory } from "./felt.js";
import { handleKeys } from "./keyboard.js";
import { handlePointer } from "./pointer.js";
import { leftOf } from "./sight.js";
import { drawTile, holdTile, nameOfTile } from "./tiles.js";

/** For a screen reader. @param {string} words */
export const say = (words) => setText(byId("spoken"), words);

/** @template {import("./base-hand.js").BaseHand<any> & {sort(by: "groups" | "pairs"): void}} H */
export class BasePage {
  #keys;
  #dropOnFelt;
  #hint;

  /**
   * @param {H} hand @param {Record<string, () => unknown>} keys
   * @param {(slot: number, under: Element[], x: number) => unknown} dropOnFelt
   */
  constructor(hand, keys, dropOnFelt) {
    this.client = hand.client;
    this.hand = hand;
    this.slots = Array.from({ length: hand.rack.mostSlots }, () => element("button", "slot"));
    hand.rack.onReshaped = () => this.client.render();
    byId("rack").append(...this.slots);
    this.#hint = document.getElementById("advise") && new TableHint(hand, this.slots);
    this.#keys = { h: () => this.#hint?.ask(), ...keys };
    this.#dropOnFelt = dropOnFelt;
  }

  /** @param {H["sight"]} sight */
  show(sight) {
    if (!this.hand.sight) this.#listen();
    this.hand.see(sight);
  }

  /** Only once there is a hand, since a hurried player can press before the table has loaded. */
  #listen() {
    const { hand } = this;
    const history = (/** @type {number} */ place) => showHistory(this.client, hand.sight.felt, place);
    for (const place of [0, 1, 2, 3])
      byId(`heap-${place}`).onclick = byId(`count-${place}`).onclick = () => history(place);
    handlePointer(this.slots, hand, history, this.#dropOnFelt);
    handleKeys(this.slots, hand, { s: () => hand.sort("groups"), c: () => hand.sort("pairs"), ...this.#keys });
    byId("by-groups").onclick = () => hand.sort("groups");
    byId("by-pairs").onclick = () => hand.sort("pairs");
    byId("discard").onclick = () => hand.discard(hand.rack.selected);
    byId("leave").onclick = () => this.#leave();
  }

  /** Where a seat's tiles fly from and to. @param {number} seat */
  holderOf(seat) {
    const { rack } = this.hand;
    if (seat === this.client.seat) return this.slots[rack.newest ?? Math.floor(rack.shape.row / 2)];
    return byId(`plate-${placeOfSeat(this.client, seat)}`);
  }

  /** @param {number} seat */
  heapOf(seat) {
    return byId(`heap-${placeOfSeat(this.client, seat)}`);
  }

  /** Act out a deal, a draw or a discard that the hand has already seen. @param {TileEvent} event */
  actOut(event) {
    const { client, hand } = this;
    if (event.type === "indicator_turned") sound("shuffle");
    if (event.type === "received") say(t("You drew {tile}.", { tile: nameOfTile(event.tile, hand.okey) }));
    if (event.type !== "drew" && event.type !== "took" && event.type !== "discarded") return;
    const { seat } = event;
    const name = client.nameOf(seat);
    client.game.render();
    sound(event.type === "discarded" ? "discard" : "tile");
    if (event.type === "drew") fly(element("span", "tile back"), byId("pile"), this.holderOf(seat));
    if (event.type === "took") {
      fly(drawTile(event.tile, hand.okey), this.heapOf(leftOf(seat)), this.holderOf(seat));
      say(t("{name} took {tile}.", { name, tile: nameOfTile(event.tile, hand.okey) }));
    }
    if (event.type === "discarded") {
      fly(drawTile(event.tile, hand.okey), this.holderOf(seat), this.heapOf(seat));
      say(t("{name} discarded {tile}.", { name, tile: nameOfTile(event.tile, hand.okey) }));
      if (seat === client.seat && event.automatic) notify(t("Your time ran out, so a tile was discarded for you."));
      if (hand.sight.felt.mover === client.seat) sound("turn");
    }
  }

  /** @param {string} ownHint what to do, if it is the player's turn */
  drawHand(ownHint) {
    const { sight, rack, step, okey } = this.hand;
    const { felt, seat } = sight;
    const { phase } = this.client.table;
    byId("rack").style.setProperty("--row", String(rack.shape.row));
    this.slots.forEach((slot, n) => {
      slot.hidden = n >= rack.slots.length;
      const tile = felt.indicator ? rack.slots[n] : null;
      holdTile(slot, tile, okey);
      slot.ariaLabel = tile ? nameOfTile(tile, okey) : t("Empty slot");
      slot.ariaPressed = String(rack.selected === n);
      slot.classList.toggle("newest", rack.newest === n);
    });
    this.#hint?.draw();
    const [status, hint] = this.#statusWords(ownHint);
    setText(byId("status"), status);
    setText(byId("hint"), hint);
    byId("controls").dataset.step = step;
    inputById("discard").disabled = step !== "discard";
    inputById("by-groups").disabled = inputById("by-pairs").disabled = !sight.rack.length;
    byId("leaving").hidden = seat === null || !["playing", "resting"].includes(phase);
    document.body.classList.toggle("watching", seat === null && phase !== "waiting");
    if (phase === "ended") rack.forget();
  }

  /** @param {string} ownHint */
  #statusWords(ownHint) {
    const { felt, seat } = this.hand.sight;
    if (felt.mover === null) return ["", ""];
    if (felt.mover !== seat) return [this.client.nameOf(felt.mover), t("is playing")];
    return [t("Your turn"), ownHint];
  }

  async #leave() {
    const { practice } = this.client.table.setup;
    dialogById("menu").close();
    const question = practice
      ? t("Give up, and leave the table?")
      : t("The computer will play for you until you come back. Leave?");
    const left =
      (await confirmed(this.client, question, byId("leave").textContent ?? "")) &&
      (await this.client.sendCommand({ type: "leave" }));
    if (left && !practice) location.assign(withBase("/"));
  }
}
