// The player's hand in classic okey: sorting and finishing.

import { notify } from "../common/notices.js";
import { wordsFor } from "../common/refusals.js";
import { sound } from "../common/sound.js";
import { tn } from "../common/words.js";
import { BaseHand } from "./base-hand.js";
import { lessOne } from "./sight.js";
import { inGroups, inOrder, inPairs } from "./solver.js";

/** @extends {BaseHand<Felt>} */
export class Hand extends BaseHand {
  /** @param {"groups" | "pairs"} by */
  sort(by) {
    const { felt, rack } = this.sight;
    if (!felt.indicator) return;
    const groups = (by === "groups" ? inGroups : inPairs)(felt.indicator, rack);
    this.rack.layOut(groups, inOrder(groups.flat().reduce(lessOne, rack), this.okey));
    this.hasSorted = true;
    sound("shuffle");
    const n = by === "groups" ? groups.flat().length : groups.length;
    if (by === "pairs") notify(tn("{n} pair", "{n} pairs", n), 1500);
    else if (this.#needsEveryTile) notify(wordsFor("all_needed"), 6000);
    else notify(tn("{n} tile in sets and runs", "{n} tiles in sets and runs", n), 1500);
    this.client.render();
  }

  /** @param {number | null} slot the tile to put down; with none, the referee finds the best */
  async finish(slot) {
    const tile = slot === null ? null : this.rack.slots[slot];
    if (!this.may("discard")) return;
    if (this.#needsEveryTile) return notify(wordsFor("all_needed"), 6000);
    await this.send({ type: "finish", tile }, slot === null ? [] : [slot]);
  }

  get canFinish() {
    const { felt, rack } = this.sight;
    const { indicator } = felt;
    if (!indicator) return false;
    const finishes = (/** @type {Tile[]} */ tiles) =>
      [inGroups, inPairs].some((layOut) => layOut(indicator, tiles).flat().length === 14);
    return rack.some((tile) => finishes(lessOne(rack, tile)));
  }

  /** Five groups of three hold all 15 tiles, and yet do not finish. */
  get #needsEveryTile() {
    const { felt, rack } = this.sight;
    return !!felt.indicator && inGroups(felt.indicator, rack).flat().length === 15 && !this.canFinish;
  }
}
