// A tile: what it is, what it is called, and how it looks.

import { element } from "../common/dom.js";
import { t } from "../common/words.js";

export const COLOURS = "rkby";
export const FALSE_JOKER = "f";

/** @param {Tile} indicator */
export const okeyOf = (indicator) => `${indicator[0]}${(Number(indicator.slice(1)) % 13) + 1}`;

/** Its place among the 52 faces, by colour and then number. @param {Tile} face */
export const placeOf = (face) => 13 * COLOURS.indexOf(face[0]) + Number(face.slice(1)) - 1;

/** @param {Tile} tile @param {Tile} [okey] @returns {string} */
export function nameOfTile(tile, okey) {
  if (tile === FALSE_JOKER) return t("false joker, counting as {tile}", { tile: okey ? nameOfTile(okey) : "?" });
  const n = tile.slice(1);
  const names = [t("red {n}", { n }), t("black {n}", { n }), t("blue {n}", { n }), t("yellow {n}", { n })];
  return names[COLOURS.indexOf(tile[0])] + (tile === okey ? ", okey" : "");
}

/** @param {Tile} tile @param {Tile} okey */
export function drawTile(tile, okey) {
  const face = tile === FALSE_JOKER ? okey : tile;
  const kind = tile === FALSE_JOKER ? " false" : tile === okey ? " wild" : "";
  const made = element("span", `tile colour-${face[0]}${kind}`, element("b", "", face.slice(1)), element("i"));
  made.dataset.tile = tile;
  made.role = "img";
  made.ariaLabel = nameOfTile(tile, okey);
  return made;
}

/** Show this tile, or none, in its holder, leaving alone one that is already right. @param {Element} holder @param {Tile | null | undefined} tile @param {Tile} okey */
export function holdTile(holder, tile, okey) {
  if (holder.querySelector(".tile")?.ariaLabel === (tile ? nameOfTile(tile, okey) : undefined)) return;
  holder.replaceChildren(...(tile ? [drawTile(tile, okey)] : []));
}

/** @param {Tile[][]} groups @param {Tile} okey */
export const drawGroups = (groups, okey) =>
  groups.map((group) => element("span", "group", ...group.map((tile) => drawTile(tile, okey))));
