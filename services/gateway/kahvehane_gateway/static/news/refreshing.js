// A part of a page that the server renders again: as soon as there is news, and now and then anyway.

import { sleep } from "../common/timing.js";
import { localiseTimes } from "../common/times.js";
import { holdsEntries, rememberEntries } from "./entered.js";
import { onNews } from "./feed.js";

const AT_MOST_EVERY = 700;
const USUALLY_EVERY = 8000;
const NO_LONGER_MINE = [403, 404];

/** For a part that is cut out of its whole page. @param {string} page */
export const livePartOf = (page) =>
  new DOMParser().parseFromString(page, "text/html").querySelector("[data-live]")?.innerHTML;

/**
 * Returns a function that refreshes it at once, even under the player's hand.
 * @param {Element} part @param {string} address @param {() => void} changed
 * @param {(text: string) => string | undefined} [markupIn]
 */
export function keepFresh(part, address, changed, markupIn = (text) => text) {
  let shown = "";
  let latest = 0;
  const isInUse = () =>
    !!part.querySelector(":focus-visible, :active, :is(input, select, textarea):focus, [aria-busy=true]");

  /** @param {boolean} force */
  async function refresh(force) {
    const number = ++latest;
    const response = await fetch(address).catch(() => null);
    if (response && (response.redirected || NO_LONGER_MINE.includes(response.status))) return location.reload();
    const text = response?.ok ? await response.text().catch(() => null) : null;
    const fresh = (text !== null && markupIn(text)) || shown;
    if (fresh === shown || number !== latest || (!force && (isInUse() || holdsEntries(part)))) return;
    const opened = [...part.querySelectorAll("details[open]")].map((details) => details.id);
    const scrolled = [...part.querySelectorAll("[id]")]
      .filter((each) => each.scrollLeft)
      .map(({ id, scrollLeft }) => ({ id, scrollLeft }));
    const enterAgain = rememberEntries(part);
    part.innerHTML = shown = fresh; // the server has escaped people's text
    enterAgain();
    for (const { id, scrollLeft } of scrolled) document.getElementById(id)?.scrollTo(scrollLeft, 0);
    localiseTimes();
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
      await Promise.all([
        sleep(AT_MOST_EVERY),
        Promise.race([news, sleep(Number(part.getAttribute("data-every")) || USUALLY_EVERY)]),
      ]);
    }
  }

  localiseTimes();
  follow();
  return () => refresh(true);
}
