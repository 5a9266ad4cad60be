// The player's hand: everything that taps, drags and keys can do.

import { notify } from "../common/notices.js";
import { wordsFor } from "../common/refusals.js";
import { sound } from "../common/sound.js";
import { confirmed } from "../common/table.js";
import { t, tn } from "../common/words.js";
import { Rack } from "./rack.js";
import { lessOne } from "./sight.js";
import { inGroups, inOrder, inPairs } from "./solver.js";
import { okeyOf } from "./tiles.js";

export class Hand {
  /** @type {Sight} */ sight = /** @type {any} */ (null);
  /** The slot that the command on its way is about. @type {number | null} */ #slot = null;
  /** The turn and step that a command is on its way for. */ #sentFor = "";
  #client;

  /** @param {import("../common/table-client.js").TableClient} client */
  constructor(client) {
    this.#client = client;
    this.rack = new Rack(client.page.table);
  }

  get okey() {
    return okeyOf(this.sight.felt.indicator ?? "r1");
  }

  /** What the player is to do now. */
  get step() {
    const { seat, table } = this.#client;
    if (seat === null || table.turn?.seat !== seat || this.sight.felt.mover !== seat) return "";
    if (table.seats[seat].absent || this.#sentFor === this.#moment) return "";
    return this.sight.felt.drawn ? "discard" : "draw";
  }

  /** @param {Sight} sight */
  see(sight) {
    const changed = `${sight.rack}` !== `${this.sight?.rack}`;
    this.sight = sight;
    if (sight.felt.indicator && sight.seat !== null)
      this.rack.hold(sight.felt.hand, sight.rack, this.okey, changed ? this.#slot : null);
    if (changed) this.#slot = null;
  }

  /** A tap on a tile selects it, and one on an empty slot puts the selected tile there. @param {number} slot */
  tap(slot) {
    const { selected, slots } = this.rack;
    if (selected !== null && !slots[slot]) return this.move(selected, slot);
    this.rack.selected = selected !== slot && slots[slot] ? slot : null;
    this.#client.render();
  }

  /** @param {number} from @param {number} to */
  move(from, to) {
    this.rack.move(from, to);
    sound("move");
    this.#client.render();
  }

  /** @param {"groups" | "pairs"} by */
  sort(by) {
    const { felt, rack } = this.sight;
    if (!felt.indicator) return;
    const groups = (by === "groups" ? inGroups : inPairs)(felt.indicator, rack);
    this.rack.layOut(groups, inOrder(groups.flat().reduce(lessOne, rack), this.okey));
    sound("dice");
    const n = by === "groups" ? groups.flat().length : groups.length;
    if (by === "pairs") notify(tn("{n} pair", "{n} pairs", n), 1500);
    else if (this.#needsEveryTile) notify(wordsFor("all_needed"), 6000);
    else notify(tn("{n} tile in sets and runs", "{n} tiles in sets and runs", n), 1500);
    this.#client.render();
  }

  /** @param {"draw" | "take"} type @param {number | null} [slot] */
  async get(type, slot = null) {
    if (this.#may("draw")) await this.#send({ type, step: 0 }, slot);
  }

  /** @param {number | null} slot */
  async discard(slot) {
    if (!this.#may("discard")) return;
    const tile = slot === null ? null : this.rack.slots[slot];
    if (!tile) return notify(t("Choose a tile first."), 2000);
    const moment = this.#moment;
    if (tile === this.okey && !(await confirmed(t("This tile is an okey. Really discard it?"), t("Discard the okey"))))
      return;
    if (moment === this.#moment) await this.#send({ type: "discard", step: 1, tile }, slot);
  }

  /** @param {number | null} slot the tile to put down; with none, the referee finds the best */
  async finish(slot) {
    const tile = slot === null ? null : this.rack.slots[slot];
    if (!this.#may("discard")) return;
    if (this.#needsEveryTile) return notify(wordsFor("all_needed"), 6000);
    await this.#send({ type: "finish", step: 1, tile }, slot);
  }

  /** Five groups of three hold all 15 tiles, and yet do not finish. */
  get #needsEveryTile() {
    const { felt, rack } = this.sight;
    const { indicator } = felt;
    if (!indicator || inGroups(indicator, rack).flat().length < 15) return false;
    const finishes = (/** @type {Tile[]} */ tiles) =>
      [inGroups, inPairs].some((layOut) => layOut(indicator, tiles).flat().length === 14);
    return !rack.some((tile) => finishes(lessOne(rack, tile)));
  }

  get #moment() {
    return `${this.#client.table.turn?.number}/${this.sight.felt.drawn}`;
  }

  /** Says why, if not. @param {"draw" | "discard"} step */
  #may(step) {
    if (this.step === step) return true;
    const { seat, felt } = this.sight;
    if (this.step) notify(wordsFor(step === "draw" ? "already_drawn" : "too_early"), 2000);
    else if (seat !== null && felt.mover !== null && felt.mover !== seat) notify(wordsFor("not_your_turn"), 2000);
    return false;
  }

  /** @param {Command} command @param {number | null} slot */
  async #send(command, slot) {
    [this.#sentFor, this.#slot] = [this.#moment, slot];
    this.#client.render();
    if (await this.#client.sendCommand({ ...command, turn: this.#client.table.turn?.number })) return;
    [this.#sentFor, this.#slot] = ["", null];
    this.#client.render();
  }
}
