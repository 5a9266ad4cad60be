// Taps and drags, by mouse or finger.

import { put } from "./geometry.js";

const DRAG_FROM = 8; // pixels; anything less is a tap

/** @param {import("./board.js").Board} board @param {import("./hand.js").Hand} hand @param {() => number} seat */
export function listenToPointer(board, hand, seat) {
  const { root, checkers } = board;
  /** @type {{id: number, point: number, x: number, y: number, turn: number, furthest: number} | null} */
  let press = null;

  /** The point under the pointer, even where the dice lie over it. @param {PointerEvent} event */
  function pointAt({ clientX, clientY }) {
    const under = document.elementsFromPoint(clientX, clientY);
    const point = board.points.findIndex((button) => under.includes(button));
    return point < 0 ? null : point;
  }

  function letGo() {
    checkers.held?.classList.remove("held");
    press = checkers.held = null;
    hand.hover(null);
  }

  root.addEventListener("pointerdown", (event) => {
    const point = board.points.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    if (press || event.button !== 0 || point < 0 || !hand.open) return;
    press = { id: event.pointerId, point, x: event.clientX, y: event.clientY, turn: hand.open.turn, furthest: 0 };
    root.setPointerCapture(event.pointerId);
    hand.hover(point);
  });

  root.addEventListener("pointermove", (event) => {
    if (!press) return void (event.pointerType === "mouse" && hand.hover(pointAt(event)));
    if (event.pointerId !== press.id) return;
    press.furthest = Math.max(press.furthest, Math.hypot(event.clientX - press.x, event.clientY - press.y));
    if (!checkers.held && press.furthest > DRAG_FROM && hand.routes.size) {
      checkers.held = checkers.stack(seat(), press.point).at(-1) ?? null;
      checkers.held?.classList.add("held");
    }
    const { left, top } = root.getBoundingClientRect();
    if (checkers.held) put(checkers.held, { x: event.clientX - left, y: event.clientY - top });
  });

  root.addEventListener("pointerup", (event) => {
    if (event.pointerId !== press?.id) return;
    const { point, turn, furthest } = press;
    const target = pointAt(event);
    const route = target === null ? undefined : hand.open?.routes(point).get(target);
    // A finger that slid a little and stayed on its point meant a tap. A checker carried off and back did not.
    const tapped = !checkers.held || (target === point && furthest < 2 * DRAG_FROM);
    letGo();
    if (hand.open?.turn !== turn) return;
    if (tapped) hand.tap(point);
    else if (route) hand.move(route);
    if (event.pointerType === "mouse") hand.hover(target);
  });

  root.addEventListener("pointercancel", (event) => event.pointerId === press?.id && letGo());
  root.addEventListener("pointerleave", () => press || hand.hover(null));
  // Or Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
  root.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  root.addEventListener("contextmenu", (event) => event.preventDefault()); // a long press is the start of a drag
  board.dice.button.onclick = () => (hand.open?.complete ? hand.confirm() : hand.swap());
}
