// The player's hand in either ruleset: arranging the rack, drawing and discarding.

import { notify } from "../common/notices.js";
import { wordsFor } from "../common/refusals.js";
import { sound } from "../common/sound.js";
import { confirmed } from "../common/table.js";
import { t } from "../common/words.js";
import { okeyOf } from "./tiles.js";

/** @template {OpenFelt} F */
export class BaseHand {
  /** @type {SightOf<F>} */ sight = /** @type {any} */ (null);
  hasSorted = false;
  /** The slots that the command on its way is about. @type {number[]} */ #slots = [];
  /** The turn and step that a command is on its way for. */ #sentFor = "";

  /** @param {import("../common/table-client.js").TableClient} client @param {import("./rack.js").Rack} rack */
  constructor(client, rack) {
    this.client = client;
    this.rack = rack;
  }

  get okey() {
    return okeyOf(this.sight.felt.indicator ?? "r1");
  }

  /** What the player is to do now. */
  get step() {
    const { seat, table } = this.client;
    if (seat === null || table.turn?.seat !== seat || this.sight.felt.mover !== seat) return "";
    if (table.seats[seat].absent || this.#sentFor === this.moment) return "";
    return this.sight.felt.drawn ? "discard" : "draw";
  }

  /** The `step` of the next command. */
  get stepNumber() {
    return Number(this.sight.felt.drawn);
  }

  get moment() {
    return `${this.client.table.turn?.number}/${this.stepNumber}`;
  }

  /** @param {SightOf<F>} sight */
  see(sight) {
    const changed = `${sight.rack}` !== `${this.sight?.rack}`;
    this.sight = sight;
    if (sight.felt.indicator && sight.seat !== null)
      this.rack.hold(sight.felt.hand, sight.rack, sight.felt.indicator, changed ? this.#slots : []);
    if (changed) this.#slots = [];
  }

  /** A tap on a tile selects it, and one on an empty slot puts the selected tile there. @param {number} slot */
  tap(slot) {
    const { selected, slots } = this.rack;
    if (selected !== null && !slots[slot]) return this.move(selected, slot);
    this.rack.selected = selected !== slot && slots[slot] ? slot : null;
    this.client.render();
  }

  /** @param {number} from @param {number} to */
  move(from, to) {
    this.rack.move(from, to);
    sound("tile");
    this.client.render();
  }

  /** @param {"draw" | "take"} type @param {number | null} [slot] */
  async get(type, slot = null) {
    if (this.may("draw")) await this.send({ type }, slot === null ? [] : [slot]);
  }

  /** @param {number | null} slot */
  async discard(slot) {
    if (!this.may("discard")) return;
    const tile = slot === null ? null : this.rack.slots[slot];
    if (slot === null || !tile) return notify(t("Choose a tile first."), 2000);
    const moment = this.moment;
    const warning = this.warningBefore(tile);
    if (warning && !(await confirmed(this.client, ...warning))) return;
    if (moment === this.moment) await this.send({ type: "discard", tile }, [slot]);
  }

  /** A question to ask before it is discarded, and the words for yes. @param {Tile} tile @returns {[string, string] | null} */
  warningBefore(tile) {
    return tile === this.okey ? [t("This tile is an okey. Really discard it?"), t("Discard the okey")] : null;
  }

  /** Says why, if not. @param {"draw" | "discard"} step */
  may(step) {
    if (this.step === step) return true;
    const { seat, felt } = this.sight;
    if (this.step) notify(wordsFor(step === "draw" ? "already_drawn" : "too_early"), 2000);
    else if (seat !== null && felt.mover !== null && felt.mover !== seat) notify(wordsFor("not_your_turn"), 2000);
    return false;
  }

  /** Says whether it was accepted. @param {Command} command @param {number[]} slots */
  async send(command, slots) {
    const whole = { step: this.stepNumber, turn: this.client.table.turn?.number, ...command };
    this.#sentFor = `${whole.turn}/${whole.step}`;
    this.#slots = slots;
    this.client.render();
    if (await this.client.sendCommand(whole)) return true;
    this.#sentFor = "";
    this.#slots = [];
    this.client.render();
    return false;
  }
}
