// Playing by keys. Slots, heaps and the pile are buttons, so Tab, Enter and a screen reader work too.

import { isInDialog } from "../common/dom.js";

/**
 * @param {HTMLElement[]} slots @param {import("./base-hand.js").BaseHand<any>} hand
 * @param {Record<string, () => unknown>} ownActions the ruleset's, by key
 */
export function handleKeys(slots, hand, ownActions) {
  // The rack is one stop for Tab: wherever the focus last was.
  slots.forEach((slot, n) => {
    slot.tabIndex = n ? -1 : 0;
    slot.onfocus = () => slots.forEach((each) => (each.tabIndex = each === slot ? 0 : -1));
  });

  addEventListener("keydown", (event) => {
    if (!hand.sight || event.altKey || event.ctrlKey || event.metaKey) return;
    if (isInDialog() || document.querySelector(".sheet:not([hidden])")) return;
    const { row, rows } = hand.rack.shape;
    const count = row * rows;
    /** @type {Record<string, number>} */
    const steps = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: row, ArrowUp: -row };
    const focused = slots.indexOf(/** @type {HTMLElement} */ (document.activeElement));
    /** @type {Record<string, () => unknown>} */
    const actions = {
      d: () => hand.get("draw"),
      a: () => hand.get("take"),
      t: () => hand.discard(hand.rack.selected ?? (focused < 0 ? null : focused)),
      ...ownActions,
    };
    if (event.key in steps) slots[focused < 0 ? 0 : (focused + steps[event.key] + count) % count].focus();
    else if (event.key.toLowerCase() in actions) actions[event.key.toLowerCase()]();
    else return;
    event.preventDefault();
  });
}
