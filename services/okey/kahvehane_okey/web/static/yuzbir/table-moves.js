// What the player can put on the table, and in words why something cannot go there.

import { wordsFor } from "../common/refusals.js";
import { t } from "../common/words.js";
import { isPlayable, openEnds, placeToSwap, tilesIn } from "./melds.js";
import "./refusals.js";
import { hasRoom, isEnoughToOpen, neededToOpen, okeyOn, openingOf } from "./sight.js";

/** @typedef {{tile: Tile, meld: number} & ({type: "swap"} | {type: "lay_off", end: End})} Play */

/** The ways to put a tile on the table's melds, swaps first. @param {Sight101} sight @param {Tile} tile @returns {Play[]} */
export function playsOf({ felt, rack }, tile) {
  const okey = okeyOn(felt);
  const indexes = [...felt.melds.keys()];
  /** @type {Play[]} */
  const swaps = indexes
    .filter((n) => placeToSwap(felt.melds[n], tile, okey) >= 0)
    .map((meld) => ({ type: "swap", tile, meld }));
  /** @type {Play[]} */
  const layOffs = indexes.flatMap((meld) => {
    const ends = openEnds(felt.melds[meld], tile, okey).filter((end) => hasRoom(felt, meld, end));
    return ends.map((end) => ({ type: "lay_off", tile, meld, end }));
  });
  return rack.length > 1 ? [...swaps, ...layOffs] : swaps;
}

/** Empty if they can be laid. @param {Sight101} sight @param {Meld[]} melds valid, and of ways that the seat may lay */
export function whyNotLaid({ felt, seat, rack }, melds) {
  const tiles = tilesIn(melds);
  if (tiles.length >= rack.length) return wordsFor("keep_a_tile");
  if (seat === null || felt.openings[seat] || !melds.length) return "";
  if (!isEnoughToOpen(felt, seat, melds)) {
    const { by, size } = openingOf(melds, okeyOn(felt));
    const needed = neededToOpen(felt, seat, by);
    return by === "pairs"
      ? t("Opening needs {needed} pairs: {n} more.", { needed, n: needed - size })
      : t("Opening needs {needed} points: {n} more.", { needed, n: needed - size });
  }
  return felt.taken && !tiles.includes(felt.taken) ? wordsFor("taken_tile_unused") : "";
}

/** When "İşle" has found nothing to do. @param {Sight101} sight @param {Tile | null} selected */
export function whyNotLaidOff(sight, selected) {
  const { felt, rack } = sight;
  const okey = okeyOn(felt);
  const fits = (/** @type {Tile} */ tile) => isPlayable(felt.melds, tile, okey);
  const canGo = rack.filter((tile) => playsOf(sight, tile).length);
  if (selected && !fits(selected)) {
    return canGo.some((tile) => tile !== okey)
      ? t("The selected tile fits no meld. Select one with a +.")
      : t("The selected tile fits no meld.");
  }
  if (!rack.some(fits)) return t("None of your tiles fits a meld on the table.");
  if (rack.length === 1) return wordsFor("keep_a_tile");
  if (selected || !canGo.length) return wordsFor("end_used_up");
  if (canGo.every((tile) => tile === okey)) return t("To lay off an okey, select it first.");
  return t("No loose tile can be laid off. Select a tile with a + to lay it off anyway.");
}
