// Taps and drags, by mouse or finger. What is dragged is a copy, so nothing that is redrawn can disturb it.

import { byId, element } from "../common/dom.js";
import { followPresses } from "../common/presses.js";

const DOUBLE_TAP = 400;

/**
 * @param {HTMLElement[]} slots @param {import("./base-hand.js").BaseHand<any>} hand
 * @param {(place: number) => void} showHistory
 * @param {(slot: number, under: Element[], x: number) => unknown} dropOnFelt
 */
export function handlePointer(slots, hand, showHistory, dropOnFelt) {
  const pile = byId("pile");
  const left = byId("heap-3");
  const sources = [...slots, pile, left];
  let dragged = false;
  /** @type {{button: HTMLElement, at: number, onATile: boolean} | null} */
  let lastTap = null;

  /** @param {HTMLElement} button @param {number} at */
  function tap(button, at) {
    const slot = slots.indexOf(button);
    const first = lastTap?.button === button && at - lastTap.at < DOUBLE_TAP ? lastTap : null;
    lastTap = { button, at, onATile: !!hand.rack.slots[slot] };
    if (slot >= 0) {
      if (!(first?.onATile && hand.step === "discard")) return hand.tap(slot);
      lastTap = null;
      return hand.discard(slot);
    }
    if (first && hand.step !== "draw") return; // the first half has taken the tile
    if (button === pile) return hand.get("draw");
    return hand.step === "draw" ? hand.get("take") : showHistory(3);
  }

  /** @param {HTMLElement} source */
  function liftCopy(source) {
    const tile = source.querySelector(".tile")?.cloneNode(true) ?? element("span", "tile back");
    const copy = element("div", "in-hand", tile);
    copy.style.setProperty("--tile", `${slots[0].offsetWidth * 1.15}px`);
    source.classList.add("lifted");
    document.body.append(copy);
    return copy;
  }

  /** @param {HTMLElement} source @param {string | undefined} tile @param {Element[]} under @param {number} x */
  function drop(source, tile, under, x) {
    const from = slots.indexOf(source);
    const to = slots.findIndex((slot) => under.includes(slot));
    if (from < 0) {
      if (under.includes(byId("rack"))) hand.get(source === pile ? "draw" : "take", to < 0 ? null : to);
    } else if (hand.rack.slots[from] !== tile) {
      return; // the clock ran out, and the server discarded it
    } else if (to >= 0) hand.move(from, to);
    else if (under.includes(byId("corner-0"))) hand.discard(from);
    else dropOnFelt(from, under, x);
  }

  followPresses(sources, (_, source) => {
    dragged = false;
    const tile = /** @type {HTMLElement | null} */ (source.querySelector(".tile"))?.dataset.tile;
    if (!(slots.includes(source) ? tile : hand.step === "draw")) return null;
    /** @type {HTMLElement | undefined} */
    let copy;
    return {
      drag({ clientX, clientY }) {
        copy ??= liftCopy(source);
        copy.style.translate = `${clientX}px ${clientY}px`;
      },
      letGo() {
        copy?.remove();
        source.classList.remove("lifted");
      },
      lift({ clientX, clientY, timeStamp }, slipped) {
        dragged = !!copy;
        if (!dragged) return;
        const under = document.elementsFromPoint(clientX, clientY);
        if (slipped && under.includes(source)) tap(source, timeStamp);
        else drop(source, tile, under, clientX);
      },
    };
  });

  // A drag ends in a click too, which means nothing. A key's click has no detail, and is never half of a double.
  for (const button of sources)
    button.onclick = ({ detail, timeStamp }) => (dragged && detail) || tap(button, detail ? timeStamp : NaN);
}
