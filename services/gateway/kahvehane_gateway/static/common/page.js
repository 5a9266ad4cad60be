// What every page does.

import { currentPath, withBase } from "./base-path.js";
import { localStore, sessionStore } from "./storage.js";

const DOUBLE_TAP_WITHIN = 500;
const SAME_SPOT = 32;

/** @type {{event: MouseEvent, layer: Element | null} | null} */
let lastTap = null;

/** A dialog or a sheet can open, or close, under a finger. The second half of a double tap is then meant for nothing. @param {MouseEvent} event */
function dropStrayTap(event) {
  if (!event.detail) return; // a key's click
  const layer = /** @type {Element} */ (event.target).closest("dialog, .sheet");
  const first = lastTap?.event;
  const isSecondHalf =
    first &&
    event.timeStamp - first.timeStamp < DOUBLE_TAP_WITHIN &&
    Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < SAME_SPOT;
  if (isSecondHalf && layer !== lastTap?.layer) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    lastTap = { event, layer };
  }
}
addEventListener("click", dropStrayTap, { capture: true });

// The server never sees the fragment, and the browser carries it across the redirect.
const languageLinks = document.querySelectorAll(`a[href^="${withBase("/language/")}"]`);
for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (languageLinks)) {
  link.onclick = () => void (link.hash = location.hash);
}

// The operator's notice can be closed where it takes room from a table. It stays closed there until it changes.
const notice = document.querySelector(".at-table > #site-notice");
if (notice instanceof HTMLElement) {
  const text = notice.textContent ?? "";
  notice.hidden = sessionStore.getItem("closed-notice") === text;
  notice.onclick = () => {
    sessionStore.setItem("closed-notice", text);
    notice.hidden = true;
  };
}

// No link to a table names its guide, so one that was never closed is asked for again.
const table = currentPath().match(/^\/t\/([^/]+)$/)?.[1];
const asksForGuide = new URLSearchParams(location.search).has("guide");
if (table && !asksForGuide && localStore.getItem(`guide-${table}`)) location.replace("?guide");
