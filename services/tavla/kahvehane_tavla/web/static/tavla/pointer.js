// Taps and drags, by mouse or finger.

import { followPresses } from "../common/presses.js";
import { put } from "./geometry.js";

/** @param {import("./board.js").Board} board @param {import("./hand.js").Hand} hand @param {() => number} seat */
export function handlePointer(board, hand, seat) {
  const { root, checkers } = board;

  /** The point under the pointer, even where the dice lie over it. @param {PointerEvent} event */
  function pointAt({ clientX, clientY }) {
    const under = document.elementsFromPoint(clientX, clientY);
    const point = board.points.findIndex((button) => under.includes(button));
    return point < 0 ? null : point;
  }

  const pressed = followPresses([root], ({ target }) => {
    const point = board.points.indexOf(/** @type {HTMLButtonElement} */ (target));
    if (point < 0 || !hand.open || !checkers.stack(seat(), point).length) return null;
    const { turn } = hand.open;
    let carried = false;
    hand.hover(point);
    return {
      drag({ clientX, clientY }) {
        if (hand.routes.size) checkers.held ??= checkers.stack(seat(), point).at(-1) ?? null;
        if (!checkers.held) return;
        carried = true;
        checkers.held.classList.add("held");
        const { left, top, width } = root.getBoundingClientRect();
        const scale = width / root.offsetWidth; // the table is scaled down while the chat is open
        put(checkers.held, { x: (clientX - left) / scale, y: (clientY - top) / scale });
      },
      letGo() {
        checkers.held?.classList.remove("held");
        checkers.held = null;
        hand.hover(null);
      },
      lift(event, slipped) {
        if (hand.open?.turn !== turn) return;
        const target = carried ? pointAt(event) : point; // looking makes the browser lay the page out
        const route = target === null ? undefined : hand.open.routes(point).get(target);
        if (!carried || (target === point && slipped)) hand.tap(point);
        else if (route) hand.move(route);
        if (event.pointerType === "mouse") hand.hover(target);
      },
    };
  });

  root.addEventListener(
    "pointermove",
    (event) => pressed() || event.pointerType !== "mouse" || hand.hover(pointAt(event)),
  );
  root.addEventListener("pointerleave", () => pressed() || hand.hover(null));
  board.dice.button.onclick = () => (hand.open?.complete ? hand.confirm() : hand.swap());
}
