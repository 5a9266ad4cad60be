// Taps and drags, by mouse or finger. What is dragged is a copy, so nothing that is redrawn can disturb it.

import { byId, element } from "../common/dom.js";
import { followPresses } from "../common/presses.js";

const DOUBLE_TAP = 400;

/** @param {HTMLElement[]} slots @param {import("./hand.js").Hand} hand @param {(place: number) => void} showHistory */
export function listenToPointer(slots, hand, showHistory) {
  const [pile, left] = [byId("pile"), byId("heap-3")];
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

  followPresses([...slots, pile, left], (_, source) => {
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
      lift({ clientX, clientY }) {
        dragged = !!copy;
        if (dragged) drop(source, tile, document.elementsFromPoint(clientX, clientY));
      },
    };
  });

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
