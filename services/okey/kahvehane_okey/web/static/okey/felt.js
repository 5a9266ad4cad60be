// The open part of the table: players, discards, the pile, the indicator and the okey.
// A place counts from the player at the bottom, in the order of play.

import { byId, dialogById, element, setText } from "../common/dom.js";
import { motionWanted } from "../common/timing.js";
import { nameplate, setLabel } from "../common/seats.js";
import { scoreText, t, tn } from "../common/words.js";
import { leftOf, SEATS } from "./sight.js";
import { drawTile, holdTile, nameOfTile, okeyOf } from "./tiles.js";

/** @typedef {Pick<import("../common/table-client.js").TableClient, "seat" | "table" | "nameOf" | "isGuest">} TableClient */

/** @param {TableClient} client @param {number} seat */
export const placeOfSeat = (client, seat) => (seat - (client.seat ?? 0) + SEATS) % SEATS;

/** @param {TableClient} client @param {OpenFelt} felt @param {number[]} scores @param {string} step what the player is to do */
export function drawFelt(client, felt, scores, step) {
  const okey = okeyOf(felt.indicator ?? "r1");
  for (let seat = 0; seat < SEATS; seat++) {
    const place = placeOfSeat(client, seat);
    drawPlate(byId(`plate-${place}`), client, felt, seat, scores[seat]);
    const top = felt.discards[seat].findLast(([, taken]) => !taken)?.[0];
    const heap = byId(`heap-${place}`);
    const count = byId(`count-${place}`);
    const whose = t("Discards of {name}", { name: client.nameOf(seat) });
    holdTile(heap, top, okey);
    heap.classList.toggle("inviting", step === (place === 3 ? "draw" : place === 0 ? "discard" : null));
    heap.ariaLabel = top ? `${whose}: ${nameOfTile(top, okey)}` : whose;
    setText(count, String(felt.discards[seat].length));
    count.ariaLabel = `${whose}: ${felt.discards[seat].length}`;
    count.hidden = !felt.discards[seat].length;
  }
  const pile = byId("pile");
  byId("middle").hidden = !felt.indicator;
  setText(pile, String(felt.pile));
  pile.ariaLabel = tn("Pile: {n} tile", "Pile: {n} tiles", felt.pile);
  pile.classList.toggle("inviting", step === "draw");
  holdTile(byId("indicator"), felt.indicator, okey);
  holdTile(byId("wild"), okey, okey);
}

/** @param {HTMLElement} plate @param {TableClient} client @param {OpenFelt} felt @param {number} seat @param {number} [score] */
function drawPlate(plate, client, felt, seat, score) {
  const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (plate.querySelector(name));
  const { absent } = client.table.seats[seat] ?? {};
  const { name, label, level } = nameplate(client, seat);
  plate.dataset.seat = String(seat);
  plate.classList.toggle("to-move", felt.mover === seat);
  plate.classList.toggle("empty", seat >= client.table.seats.length);
  setText(part(".name"), name);
  const isPartner = !!client.table.setup.teams?.length && client.seat !== null && placeOfSeat(client, seat) === 2;
  const remarks = [isPartner ? t("partner") : "", absent ? t("away · computer") : label];
  setLabel(part(".bot"), remarks.filter(Boolean).join(" · "), absent ? "" : level);
  plate.hidden = client.table.phase === "waiting" && !!client.table.setup.teams?.length; // places may yet change
  setText(part(".points"), score === undefined ? "" : scoreText(score));
  part(".clock").dataset.clockOf = String(seat);
  const [offered, taken] = felt.discards[leftOf(seat)].at(-1) ?? [];
  part(".took").dataset.says = t("took");
  holdTile(part(".took"), taken ? offered : null, okeyOf(felt.indicator ?? "r1"));
}

/** @param {TableClient} client @param {OpenFelt} felt @param {number} place */
export function showHistory(client, felt, place) {
  const seat = (place + (client.seat ?? 0)) % SEATS;
  if (!felt.indicator || !felt.discards[seat].length) return;
  const okey = okeyOf(felt.indicator);
  setText(byId("history-title"), t("Discards of {name}", { name: client.nameOf(seat) }));
  const thrown = felt.discards[seat].map(([tile, taken]) => {
    const drawn = drawTile(tile, okey);
    if (taken) drawn.ariaLabel += `, ${t("took")}`;
    return element("span", taken ? "taken" : "", drawn);
  });
  byId("thrown").replaceChildren(...thrown);
  dialogById("history").showModal();
}

/** Send a tile across the table. `to` shows its own only when this one lands. @param {HTMLElement} tile @param {Element} from @param {Element} to */
export function fly(tile, from, to) {
  if (!motionWanted()) return;
  const centre = (/** @type {Element} */ place) => {
    const { left, top, width, height } = place.getBoundingClientRect();
    return `${left + width / 2}px ${top + height / 2}px`;
  };
  const flying = element("div", "in-hand", tile);
  flying.style.setProperty("--tile", `${byId("pile").offsetWidth}px`);
  document.body.append(flying);
  const timing = { duration: 280, easing: "cubic-bezier(.3,.6,.3,1)" };
  flying.animate({ translate: [centre(from), centre(to)] }, timing).onfinish = () => flying.remove();
  to.querySelector(":scope > .tile:only-child")?.animate({ opacity: [0, 0] }, timing);
}
