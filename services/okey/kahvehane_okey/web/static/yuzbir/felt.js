// The felt of 101: classic okey's, with everybody's melds in the middle.

import { byId, element, setText } from "../common/dom.js";
import { nameplate } from "../common/seats.js";
import { t, tn } from "../common/words.js";
import { drawFelt, placeOfSeat } from "../okey/felt.js";
import { SEATS } from "../okey/sight.js";
import { inOrder } from "../okey/solver.js";
import { drawTile, nameOfTile } from "../okey/tiles.js";
import { okeyOn, totalsOn } from "./sight.js";

/** @typedef {import("../okey/felt.js").TableClient} TableClient */

const ROWS_BY_PLACE = [3, 2, 1, 0]; // as the plates are read, and the player's own last
const LARGEST_TILE = 38;
const SMALLEST_TILE = 18;
const area = byId("melds");
let drawnFor = "";

/** @param {TableClient} client @param {Felt101} felt @param {string} step */
export function drawFelt101(client, felt, step) {
  drawFelt(client, felt, felt.sheet.length ? totalsOn(felt) : [], step);
  if (felt.has_put_back) byId("heap-3").classList.remove("inviting");
  if (felt.taken) byId("heap-0").classList.remove("inviting");
  felt.counts.forEach((count, seat) => {
    const held = byId(`held-${placeOfSeat(client, seat)}`);
    setText(held, felt.indicator ? String(count) : "");
    held.ariaLabel = tn("{n} tile on the rack", "{n} tiles on the rack", count);
  });
  const seats = ROWS_BY_PLACE.map((place) => (place + (client.seat ?? 0)) % SEATS);
  const key = JSON.stringify([felt.indicator, felt.melds, felt.racks_left, seats.map((seat) => client.nameOf(seat))]);
  if (key === drawnFor) return;
  drawnFor = key;
  const focused = meldButtons().find((button) => button === document.activeElement)?.dataset.meld;
  area.replaceChildren(...seats.filter((seat) => felt.openings[seat]).map((seat) => drawRow(client, felt, seat)));
  meldButtons()
    .find((button) => button.dataset.meld === focused)
    ?.focus();
  area.dataset.says = felt.indicator ? t("Nobody has opened yet") : "";
  fitTiles();
}

export const meldButtons = () => [.../** @type {NodeListOf<HTMLElement>} */ (area.querySelectorAll(".meld"))];

/** @param {NonNullable<Felt101["openings"][0]>} opening */
export const openingWords = ({ by, size }) =>
  by === "pairs" ? tn("{n} pair", "{n} pairs", size) : tn("{n} point", "{n} points", size);

/** @param {Meld} meld @param {Tile} okey */
export const meldWords = (meld, okey) => meld.tiles.map((tile) => nameOfTile(tile, okey)).join(", ");

/** @param {TableClient} client @param {Felt101} felt @param {number} seat */
function drawRow(client, felt, seat) {
  const okey = okeyOn(felt);
  const opening = felt.openings[seat];
  const owner = element(
    "span",
    "owner",
    element("bdi", "", nameplate(client, seat).name),
    element("b", "", opening ? openingWords(opening) : ""),
  );
  const row = element("div", seat === client.seat ? "own" : "", owner);
  row.role = "group";
  row.ariaLabel = t("Melds of {name}", { name: client.nameOf(seat) });
  felt.melds.forEach((meld, index) => {
    if (felt.owners[index] !== seat) return;
    const button = element("button", "meld", ...meld.tiles.map((tile) => drawTile(tile, okey)));
    button.dataset.meld = String(index);
    button.ariaLabel = meldWords(meld, okey);
    row.append(button);
  });
  const left = inOrder(felt.racks_left[seat] ?? [], okey).map((tile) => drawTile(tile, okey));
  if (left.length) row.append(element("span", "left-over", element("small", "", t("left")), ...left));
  return row;
}

/** As large as they can be with every meld in view. Below the smallest size the area scrolls. */
function fitTiles() {
  const largest = Math.min(LARGEST_TILE, byId("heap-0").clientWidth - 6);
  for (let size = Math.max(largest, SMALLEST_TILE); size >= SMALLEST_TILE; size -= 1) {
    area.style.setProperty("--tile", `${size}px`);
    if (area.scrollHeight <= area.clientHeight) break;
  }
}

new ResizeObserver(fitTiles).observe(area);
