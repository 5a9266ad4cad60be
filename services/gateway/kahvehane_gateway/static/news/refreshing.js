// A part of a page that the server renders again: as soon as there is news, and now and then anyway.

import { sleep } from "../common/timing.js";
import { onNews } from "./feed.js";

const AT_MOST_EVERY = 700;
const AT_LEAST_EVERY = 8000;

/**
 * Returns a function that refreshes it at once, even under the player's hand.
 * @param {Element} part @param {string} address @param {() => void} changed
 * @param {(text: string) => string | undefined} [markupIn]
 */
export function keepFresh(part, address, changed, markupIn = (text) => text) {
  let shown = "";
  let latest = 0;
  const isInUse = () => !!part.querySelector(":focus-visible, :active, input:focus, [aria-busy=true]");

  /** @param {boolean} force */
  async function refresh(force) {
    const number = ++latest;
    const text = await fetch(address).then(
      (response) => (response.ok ? response.text() : null),
      () => null,
    );
    const fresh = (text !== null && markupIn(text)) || shown;
    if (fresh === shown || number !== latest || (!force && isInUse())) return;
    const opened = [...part.querySelectorAll("details[open]")].map((details) => details.id);
    part.innerHTML = shown = fresh; // the server has escaped people's text
    for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
    changed();
  }

  async function follow() {
    let wake = () => {};
    onNews(() => wake());
    document.addEventListener("visibilitychange", () => wake());
    for (;;) {
      const news = new Promise((resolve) => (wake = () => resolve(null)));
      if (!document.hidden && !isInUse()) await refresh(false);
      await Promise.all([sleep(AT_MOST_EVERY), Promise.race([news, sleep(AT_LEAST_EVERY)])]);
    }
  }

  follow();
  return () => refresh(true);
}
