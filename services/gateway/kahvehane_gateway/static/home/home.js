// The front page: opening a table, and lists that keep themselves fresh.

import { call, goBy, onSubmit, randomHex } from "../common/api.js";
import { byId, inputById } from "../common/dom.js";
import { sleep } from "../common/pace.js";
import { Board } from "../tavla/board.js";
import { START } from "../tavla/rules.js";

const REFRESH_EVERY = 4000;

const form = /** @type {HTMLFormElement} */ (byId("host"));
onSubmit(form, async () => {
  await goBy(inputById("name"));
  const chosen = new FormData(form);
  const options = { length: Number(chosen.get("length")), clock: chosen.get("clock") };
  const request = { id: randomHex(12), game: "tavla", options, listed: chosen.has("listed") };
  location.assign(`/t/${(await call("POST", "/api/tables", request)).table.id}`);
});

const thrown = { dice: [6, 5], unused: [6, 5], seat: 0 };
new Board(byId("room"), () => false).jumpTo({
  sides: [START, START],
  near: 0,
  thrown,
  last: null,
  sources: [],
  landings: [],
});

let shown = "";
for (;;) {
  const lists = byId("lists");
  if (!document.hidden && !lists.contains(document.activeElement)) {
    const fresh = await fetch(`/lists${location.search}`).then(
      (response) => (response.ok ? response.text() : shown),
      () => shown,
    );
    // The server's own rendering, in which names are already escaped.
    if (fresh !== shown) lists.innerHTML = shown = fresh;
  }
  await sleep(REFRESH_EVERY);
}
