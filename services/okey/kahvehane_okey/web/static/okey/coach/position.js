// The position of a decision: what lay open on the table, and the rack.

import { byId, element, inputById, setText } from "../../common/dom.js";
import { LAYOUTS } from "../../common/layouts.js";
import { t, tn } from "../../common/words.js";
import { bestMelds } from "../../yuzbir/solver.js";
import { laidOut } from "../rack.js";
import { lessOne } from "../sight.js";
import { inGroups, inOrder, inPairs } from "../solver.js";
import { drawGroups, drawTile, holdTile, nameOfTile, okeyOf } from "../tiles.js";

/** @typedef {Advice["position"]} Position */

const SHAPES = {
  okey: { usual: { row: 12, rows: 2 }, phone: { row: 9, rows: 3 } },
  yuzbir: { usual: { row: 16, rows: 2 }, phone: { row: 10, rows: 3 } },
};

/** @param {Position} position @param {string[]} names the player's first, in the order of play */
export function drawTable(position, names) {
  const { indicator, pile, offered, melds = [] } = position;
  const okey = okeyOf(indicator);
  byId("seats-seen").replaceChildren(...[1, 2, 3, 0].map((place) => drawSeat(position, place, names[place])));
  byId("melds-seen").replaceChildren(...drawGroups(melds, okey));
  byId("melds-seen").hidden = !melds.length;
  setText(byId("pile"), String(pile));
  byId("pile").ariaLabel = tn("Pile: {n} tile", "Pile: {n} tiles", pile);
  holdTile(byId("indicator"), indicator, okey);
  holdTile(byId("wild"), okey, okey);
  holdTile(byId("offered"), offered, okey);
  byId("on-offer").hidden = !offered;
}

/** @param {Position} position @param {number} place @param {string} name */
function drawSeat({ indicator, discards, taken, opened }, place, name) {
  const tilesOf = (/** @type {Tile[]} */ tiles) => tiles.map((tile) => drawTile(tile, okeyOf(indicator)));
  const took = taken[place].length ? [element("span", "picked-up", t("took"), ...tilesOf(taken[place]))] : [];
  const who = element("dt", "", element("bdi", "", name), opened?.[place] ? element("small", "", t("opened")) : "");
  return element("div", place ? "" : "own", who, element("dd", "", ...tilesOf(discards[place]), ...took));
}

/** As the buttons at a table would sort it, which gives no answer away. @param {Position} position @param {Tile[]} tiles */
export function sortedGroups({ game, indicator }, tiles) {
  const pairs = inPairs(indicator, tiles);
  const groups =
    game === "okey" ? inGroups(indicator, tiles) : bestMelds(indicator, tiles, false).map((meld) => meld.tiles);
  return pairs.length >= 5 && pairs.flat().length > groups.flat().length ? pairs : groups;
}

/**
 * @param {Position} position @param {Tile[]} tiles @param {Tile[][]} wanted groups; those that are not all held lie loose
 * @param {((tile: Tile) => void) | null} onTap @returns {HTMLElement[]} the slots
 */
export function drawRack({ game, indicator }, tiles, wanted, onTap) {
  const okey = okeyOf(indicator);
  const shape = SHAPES[game][matchMedia(LAYOUTS.phone).matches ? "phone" : "usual"];
  let loose = tiles;
  const groups = wanted.filter((group) => {
    const rest = group.reduce(lessOne, loose);
    const isHeld = rest.length + group.length === loose.length;
    if (isHeld) loose = rest;
    return isHeld;
  });
  const fitsARow = tiles.length + groups.length <= shape.row;
  const all = laidOut(groups, inOrder(loose, okey), fitsARow ? { ...shape, rows: 1 } : shape);
  const rows = Array.from({ length: shape.rows }, (_, n) => all.slice(n * shape.row, (n + 1) * shape.row));
  const used = rows.filter((row) => row.some(Boolean)).flat();
  const slots = used.map((tile) => {
    const slot = element(tile && onTap ? "button" : "span", "slot", tile ? drawTile(tile, okey) : "");
    if (tile) slot.dataset.holds = tile;
    if (tile && onTap) Object.assign(slot, { ariaLabel: nameOfTile(tile, okey), onclick: () => onTap(tile) });
    return slot;
  });
  byId("rack").style.setProperty("--row", String(shape.row));
  byId("rack").replaceChildren(...slots);
  return slots;
}

/** @param {((action: "draw" | "take") => void) | null} onTap */
export function offerTiles(onTap) {
  for (const [id, action] of /** @type {const} */ ([
    ["pile", "draw"],
    ["offered", "take"],
  ])) {
    Object.assign(inputById(id), { disabled: !onTap, onclick: () => onTap?.(action), className: "" });
  }
}
