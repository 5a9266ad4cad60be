// The player's hand in 101: sorting, opening, laying off, and putting a tile back.

import { notify } from "../common/notices.js";
import { prefers } from "../common/preferences.js";
import { wordsFor } from "../common/refusals.js";
import { sound } from "../common/sound.js";
import { confirmed } from "../common/table.js";
import { t, tn } from "../common/words.js";
import { BaseHand } from "../okey/base-hand.js";
import { lessOne } from "../okey/sight.js";
import { inOrder } from "../okey/solver.js";
import { pointsOf, tilesIn } from "./melds.js";
import { preview } from "./preview.js";
import { Rack101 } from "./rack.js";
import { discardPenalty } from "./scoring.js";
import { followSight, isEnoughToOpen, mayLay, neededToOpen, wayOf } from "./sight.js";
import { bestMelds, bestPairs, finishingMelds } from "./solver.js";
import { playsOf, whyNotLaid, whyNotLaidOff } from "./table-moves.js";

/** @typedef {import("./table-moves.js").Play} Play */

/** @extends {BaseHand<Felt101>} */
export class Hand101 extends BaseHand {
  /** @param {import("../common/table-client.js").TableClient} client */
  constructor(client) {
    const rack = new Rack101(client.page.table);
    super(client, rack);
    this.rack = rack;
  }

  get stepNumber() {
    return this.sight.felt.step;
  }

  get seat() {
    return this.sight.seat ?? 0;
  }

  get hasOpened() {
    return !!this.sight.felt.openings[this.seat];
  }

  /** @param {Way} way */
  arranged(way) {
    return this.rack.arranged(this.okey).filter(({ readings }) => wayOf(readings[0]) === way);
  }

  /** The arranged groups that could go on the table now: enough to open, or whatever may follow an opening. */
  get ready() {
    const { felt } = this.sight;
    /** @type {Way[]} */
    const ways = ["melds", "pairs"];
    if (this.hasOpened) return ways.flatMap((way) => (mayLay(felt, this.seat, way) ? this.arranged(way) : []));
    const opens = (/** @type {Arranged[]} */ groups) =>
      isEnoughToOpen(
        felt,
        this.seat,
        groups.map(({ readings }) => readings[0]),
      );
    const holdsTaken = (/** @type {Arranged[]} */ groups) =>
      !felt.taken || groups.some(({ readings }) => readings[0].tiles.includes(felt.taken ?? ""));
    return ways.map((way) => this.arranged(way)).find((groups) => opens(groups) && holdsTaken(groups)) ?? [];
  }

  /** @param {"groups" | "pairs"} by */
  sort(by) {
    const { felt, rack, seat } = this.sight;
    if (!felt.indicator || !rack.length) return;
    const mustKeepOne = felt.mover === seat && felt.drawn;
    const finishing = by === "groups" && mustKeepOne && rack.length > 1 && finishingMelds(felt.indicator, rack);
    const melds =
      by === "pairs" ? bestPairs(felt.indicator, rack) : finishing || bestMelds(felt.indicator, rack, mustKeepOne);
    this.rack.layOut(
      melds.map((meld) => meld.tiles),
      inOrder(tilesIn(melds).reduce(lessOne, rack), this.okey),
    );
    this.hasSorted = true;
    sound("shuffle");
    if (finishing) notify(t("These melds leave one tile, which finishes the hand."));
    this.client.render();
  }

  /** @param {"draw" | "take"} type @param {number | null} [slot] */
  async get(type, slot = null) {
    if (type === "take" && this.step === "draw" && this.sight.felt.has_put_back) notify(wordsFor("must_draw"));
    else await super.get(type, slot);
  }

  async putBack() {
    const { taken, options } = this.sight.felt;
    if (!taken || !this.may("discard")) return;
    const { moment } = this;
    const question = t("At this table, putting a tile back costs 101 points. Really put it back?");
    const asksFirst = options.put_back_penalty && prefers("warnings");
    if (asksFirst && !(await confirmed(this.client, question, t("Put back")))) return;
    if (moment === this.moment)
      await this.send({ type: "put_back" }, this.rack.newest === null ? [] : [this.rack.newest]);
  }

  /** @param {number | null} slot */
  async discard(slot) {
    if (this.step === "discard" && this.sight.felt.taken) notify(wordsFor("taken_tile_unused"));
    else await super.discard(slot);
  }

  /** @param {Tile} tile @returns {[string, string] | null} */
  warningBefore(tile) {
    const penalty = this.sight.rack.length > 1 && prefers("warnings") && discardPenalty(this.sight.felt, tile);
    if (!penalty) return null;
    const questions = {
      okey_discarded: t("Discarding an okey costs 101 points. Really discard it?"),
      other: t("This tile is playable, and discarding it costs 101 points. Really discard it?"),
    };
    return [penalty === "okey_discarded" ? questions.okey_discarded : questions.other, t("Discard it anyway")];
  }

  /** "El aç": what is arranged goes on the table, after a preview. */
  async lay() {
    if (!this.may("discard")) return;
    const { ready, moment } = this;
    if (!ready.length) return notify(this.#whyNothingIsReady(), 5000);
    const chosen = await preview(ready, this.okey, this.hasOpened, (melds) => whyNotLaid(this.sight, melds));
    if (!chosen.length || moment !== this.moment) return;
    await this.send(
      { type: "lay", melds: chosen.map(({ readings }) => readings[0]) },
      chosen.flatMap(({ slots }) => slots),
    );
  }

  /** @param {number} slot @param {number} index the meld's @param {End} end the one that the player pointed at */
  async playOn(slot, index, end) {
    const tile = this.rack.slots[slot];
    if (!tile || !this.may("discard")) return;
    const plays = playsOf(this.sight, tile).filter((play) => play.meld === index);
    const play = plays.find((each) => each.type === "swap" || each.end === end) ?? plays[0];
    await this.send(play ?? { type: "lay_off", tile, meld: index }, [slot]); // the referee says why not
  }

  /** "İşle": the selected tile, or else all that can be, sparing okeys and the player's own melds. */
  async layOff() {
    if (!this.may("discard")) return;
    if (!this.hasOpened) return notify(wordsFor("not_opened"));
    const { selected, slots } = this.rack;
    const plain = [...slots.keys()].filter((slot) => slots[slot] && slots[slot] !== this.okey);
    const loose = plain.filter((slot) => !this.ready.some((group) => group.slots.includes(slot)));
    // One tile outside those melds must stay to be discarded, or they could not all be laid.
    const spare = this.sight.rack.length - this.ready.flatMap((group) => group.slots).length - 1;
    const plan = selected === null ? this.#planFor(loose, spare) : this.#planFor([selected], 1);
    if (!plan.length) return notify(whyNotLaidOff(this.sight, selected === null ? null : slots[selected]));
    const turn = this.client.table.turn?.number;
    const { step } = this.sight.felt;
    for (const [n, { play, slot }] of plan.entries()) {
      if (!(await this.send({ ...play, turn, step: step + n }, [slot]))) break;
    }
  }

  /** @param {number[]} slots @param {number} spare how many may be laid off @returns {{play: Play, slot: number}[]} */
  #planFor(slots, spare, sight = this.sight) {
    const isTaken = (/** @type {number} */ slot) => Number(this.rack.slots[slot] === sight.felt.taken);
    for (const slot of slots.toSorted((a, b) => isTaken(b) - isTaken(a))) {
      const [play] = playsOf(sight, this.rack.slots[slot] ?? "");
      if (!play || (play.type === "lay_off" && spare <= 0)) continue;
      const { seat } = this;
      /** @type {Event101} */
      const event = play.type === "swap" ? { ...play, type: "swapped", seat } : { ...play, type: "laid_off", seat };
      const others = slots.filter((other) => other !== slot);
      return [
        { play, slot },
        ...this.#planFor(others, spare - Number(play.type === "lay_off"), followSight(sight, event)),
      ];
    }
    return [];
  }

  #whyNothingIsReady() {
    const { felt } = this.sight;
    if (this.hasOpened) {
      if (this.arranged("melds").length) return wordsFor("pairs_only");
      return this.arranged("pairs").length
        ? wordsFor("no_pairs_yet")
        : t("Arrange a meld on your rack first, with a gap on each side.");
    }
    const [points, pairs] = /** @type {Way[]} */ (["melds", "pairs"]).map((way) => neededToOpen(felt, this.seat, way));
    const arranged = pointsOf(
      this.arranged("melds").map(({ readings }) => readings[0]),
      this.okey,
    );
    if (arranged >= points || this.arranged("pairs").length >= pairs) return wordsFor("taken_tile_unused");
    const held = tn("{n} pair", "{n} pairs", this.arranged("pairs").length);
    return t("Opening needs {points} points or {pairs} pairs. You have arranged {arranged} points and {held}.", {
      points,
      pairs,
      arranged,
      held,
    });
  }
}
