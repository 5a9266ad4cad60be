// One finger or mouse button at a time, from going down until it is lifted. What it means is the game's to say.

const DRAG_FROM = 8; // pixels; anything less is a tap
const SLIP_UP_TO = 16;

/**
 * @typedef {object} Press
 * @property {(event: PointerEvent) => void} drag Each move, once the pointer has gone too far for a tap.
 * @property {() => void} letGo It is over, whether lifted or taken away by the browser.
 * @property {(event: PointerEvent, slipped: boolean) => void} lift After `letGo`. A press that only slid a little, and
 *   is still on what it began on, meant a tap. One that was carried off and back did not.
 */

/**
 * Returns a function that says whether something is being pressed.
 * @param {HTMLElement[]} surfaces
 * @param {(event: PointerEvent, surface: HTMLElement) => Press | null} begin Null where nothing can be picked up.
 */
export function followPresses(surfaces, begin) {
  /** @type {{press: Press, down: PointerEvent, furthest: number} | null} */
  let held = null;
  const mayBeATap = () => held !== null && held.furthest <= DRAG_FROM;

  for (const surface of surfaces) {
    surface.addEventListener("pointerdown", (down) => {
      const press = !held && down.button === 0 && begin(down, surface);
      if (!press) return;
      held = { press, down, furthest: 0 };
      surface.setPointerCapture(down.pointerId);
    });
    // Or Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
    surface.addEventListener("touchmove", (event) => mayBeATap() || event.preventDefault(), { passive: false });
    surface.addEventListener("contextmenu", (event) => event.preventDefault()); // a long press is the start of a drag
  }

  addEventListener("pointermove", (event) => {
    if (event.pointerId !== held?.down.pointerId) return;
    const strayed = Math.hypot(event.clientX - held.down.clientX, event.clientY - held.down.clientY);
    held.furthest = Math.max(held.furthest, strayed);
    if (!mayBeATap()) held.press.drag(event);
  });

  /** @param {PointerEvent} event */
  function end(event) {
    if (event.pointerId !== held?.down.pointerId) return;
    const { press, furthest } = held;
    held = null;
    press.letGo();
    if (event.type === "pointerup") press.lift(event, furthest < SLIP_UP_TO);
  }
  addEventListener("pointerup", end);
  addEventListener("pointercancel", end);

  return () => held !== null;
}
