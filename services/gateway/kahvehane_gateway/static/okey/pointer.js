// Taps and drags, by mouse or finger. What is dragged is a copy, so nothing that is redrawn can disturb it.

import { byId, element } from "../common/dom.js";

const DRAG_FROM = 7; // pixels; anything less is a tap
const DOUBLE_TAP = 400;

/** @param {HTMLElement[]} slots @param {import("./hand.js").Hand} hand @param {(place: number) => void} showHistory */
export function listenToPointer(slots, hand, showHistory) {
  const [pile, left] = [byId("pile"), byId("heap-3")];
  /** @type {{id: number, source: HTMLElement, tile?: string, x: number, y: number, copy?: HTMLElement} | null} */
  let press = null;
  let dragged = false;
  let lastTap = { slot: -1, at: 0 };

  /** @param {HTMLElement} source */
  function liftCopy(source) {
    const tile = source.querySelector(".tile")?.cloneNode(true) ?? element("span", "tile back");
    const copy = element("div", "in-hand", tile);
    copy.style.setProperty("--tile", `${slots[0].offsetWidth * 1.15}px`);
    source.classList.add("lifted");
    document.body.append(copy);
    return copy;
  }

  /** @param {HTMLElement} source @param {string | undefined} tile @param {Element[]} under */
  function drop(source, tile, under) {
    const from = slots.indexOf(source);
    const to = slots.findIndex((slot) => under.includes(slot));
    if (from < 0) {
      if (under.includes(byId("rack"))) hand.get(source === pile ? "draw" : "take", to < 0 ? null : to);
    } else if (hand.rack.slots[from] !== tile) {
      return; // the clock ran out, and the server discarded it
    } else if (to >= 0) hand.move(from, to);
    else if (under.includes(byId("corner-0"))) hand.discard(from);
    else if (under.includes(byId("middle"))) hand.finish(from);
  }

  function letGo() {
    press?.copy?.remove();
    press?.source.classList.remove("lifted");
    press = null;
  }

  for (const source of [...slots, pile, left]) {
    source.addEventListener("pointerdown", (event) => {
      dragged = false;
      const tile = /** @type {HTMLElement | null} */ (source.querySelector(".tile"))?.dataset.tile;
      if (press || event.button !== 0 || !(slots.includes(source) ? tile : hand.step === "draw")) return;
      press = { id: event.pointerId, source, tile, x: event.clientX, y: event.clientY };
      source.setPointerCapture(event.pointerId);
    });
    // Or Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
    source.addEventListener("touchmove", (event) => press?.copy && event.preventDefault(), { passive: false });
    source.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (pointerId !== press?.id) return;
    if (Math.hypot(clientX - press.x, clientY - press.y) > DRAG_FROM) press.copy ??= liftCopy(press.source);
    if (press.copy) press.copy.style.translate = `${clientX}px ${clientY}px`;
  });

  addEventListener("pointerup", ({ pointerId, clientX, clientY }) => {
    if (pointerId !== press?.id) return;
    const { source, tile, copy } = press;
    letGo();
    const under = document.elementsFromPoint(clientX, clientY);
    dragged = !!copy;
    if (dragged) drop(source, tile, under);
  });

  addEventListener("pointercancel", (event) => event.pointerId === press?.id && letGo());

  /** A drag ends in a click too, which means nothing. @param {HTMLElement} button @param {(event: MouseEvent) => void} act */
  const onTap = (button, act) => (button.onclick = (event) => (dragged && event.detail) || act(event));

  slots.forEach((button, slot) =>
    onTap(button, (event) => {
      const twice = event.detail > 0 && lastTap.slot === slot && event.timeStamp - lastTap.at < DOUBLE_TAP;
      const discards = twice && hand.rack.selected === slot && hand.step === "discard";
      lastTap = { slot, at: event.timeStamp };
      if (discards) hand.discard(slot);
      else hand.tap(slot);
    }),
  );
  onTap(pile, () => hand.get("draw"));
  onTap(left, () => (hand.step === "draw" ? hand.get("take") : showHistory(3)));
}
