// Playing by keys. The points are buttons, so Tab, Enter and Space work too, and so does a screen reader.

import { byId, isInDialog } from "../common/dom.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** @param {import("./board.js").Board} board @param {import("./hand.js").Hand} hand
 * @param {() => Promise<void>} [advise] */
export function handleKeys(board, hand, advise) {
  const focused = () => board.points.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));

  /** Put the focus on whatever comes next: a checker that can move, or the confirmation. */
  function refocus() {
    const sources = hand.open?.sources;
    if (!sources) return;
    if (!sources.length) byId("confirm").focus();
    else if (!sources.includes(focused()))
      board.points[sources.find((point) => point < focused()) ?? sources[0]].focus();
    hand.hover(sources.length ? focused() : null);
  }

  board.points.forEach((button, point) => {
    button.onfocus = () => button.matches(":focus-visible") && hand.hover(point);
    button.onclick = (event) => {
      if (event.detail) return; // a real pointer, which has been dealt with
      hand.tap(point);
      refocus();
    };
  });

  addEventListener("keydown", (event) => {
    const sources = hand.open?.sources;
    if (!sources || event.altKey || event.ctrlKey || event.metaKey || isInDialog()) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const at = sources.indexOf(focused());
    if (key in STEPS) board.points[sources.at(at < 0 ? 0 : (at + STEPS[key]) % sources.length) ?? -1]?.focus();
    else if (/^[1-6]$/.test(key)) hand.tap(focused(), Number(key));
    else if (key === "Backspace" || key === "z") hand.undo();
    else if (key === "h" && advise && !byId("advise").hidden) advise().then(refocus);
    else if (key === "x") hand.swap();
    else if (key === "Enter" && !sources.length && (event.target === document.body || focused() >= 0)) hand.confirm();
    else return;
    event.preventDefault();
    refocus();
  });
}
