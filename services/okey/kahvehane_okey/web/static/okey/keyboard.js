// Playing by keys. Slots, heaps and the pile are buttons, so Tab, Enter and a screen reader work too.

import { ROW, SLOTS } from "./rack.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: ROW, ArrowUp: -ROW };

/** @param {HTMLElement[]} slots @param {import("./hand.js").Hand} hand */
export function handleKeys(slots, hand) {
  // The rack is one stop for Tab: wherever the focus last was.
  slots.forEach((slot, n) => {
    slot.tabIndex = n ? -1 : 0;
    slot.onfocus = () => slots.forEach((each) => (each.tabIndex = each === slot ? 0 : -1));
  });

  addEventListener("keydown", (event) => {
    if (!hand.sight || event.altKey || event.ctrlKey || event.metaKey) return;
    if (document.querySelector("dialog[open], .sheet:not([hidden])")) return;
    const focused = slots.indexOf(/** @type {HTMLElement} */ (document.activeElement));
    /** @type {Record<string, () => unknown>} */
    const actions = {
      d: () => hand.get("draw"),
      a: () => hand.get("take"),
      t: () => hand.discard(hand.rack.selected ?? (focused < 0 ? null : focused)),
      b: () => hand.finish(hand.rack.selected),
      s: () => hand.sort("groups"),
      c: () => hand.sort("pairs"),
    };
    if (event.key in STEPS) slots[focused < 0 ? 0 : (focused + STEPS[event.key] + SLOTS) % SLOTS].focus();
    else if (event.key.toLowerCase() in actions) actions[event.key.toLowerCase()]();
    else return;
    event.preventDefault();
  });
}
