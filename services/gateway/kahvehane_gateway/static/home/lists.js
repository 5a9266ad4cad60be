// The front page's lists: fetched again as soon as there is news, and now and then for whose turn it is.

import { byId } from "../common/dom.js";
import { sleep } from "../common/timing.js";
import { onNews } from "../news/feed.js";

const AT_MOST_EVERY = 700;
const AT_LEAST_EVERY = 8000;

export async function keepListsFresh() {
  const lists = byId("lists");
  let shown = "";
  let wake = () => {};
  onNews(() => wake());
  document.addEventListener("visibilitychange", () => wake());
  for (;;) {
    const news = new Promise((resolve) => (wake = () => resolve(null)));
    if (!document.hidden && !lists.querySelector(":focus-visible, :active")) {
      const fresh = await fetch(`/lists${location.search}`).then(
        (response) => (response.ok ? response.text() : shown),
        () => shown,
      );
      // The server's own rendering, in which names are already escaped.
      if (fresh !== shown) lists.innerHTML = shown = fresh;
    }
    await Promise.all([sleep(AT_MOST_EVERY), Promise.race([news, sleep(AT_LEAST_EVERY)])]);
  }
}
