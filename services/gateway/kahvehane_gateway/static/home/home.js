// The front page: opening a table, and lists that keep themselves fresh.

import { call, goBy, onSubmit, randomHex } from "../common/api.js";
import { byId, element, inputById } from "../common/dom.js";
import { sleep } from "../common/pace.js";
import { t } from "../common/words.js";
import { drawTile } from "../okey/tiles.js";
import { Board } from "../tavla/board.js";
import { START } from "../tavla/rules.js";

const REFRESH_EVERY = 4000;

/** @param {object} wish */
async function host(wish) {
  await goBy(inputById("name"), t("Guest"));
  const view = await call("POST", "/api/tables", { id: randomHex(12), ...wish });
  location.assign(`/t/${view.table.id}`);
}

const form = /** @type {HTMLFormElement} */ (byId("host"));
onSubmit(form, () => {
  const { game, length, clock, points, against, listed } = Object.fromEntries(new FormData(form));
  if (game === "tavla") return host({ game, options: { length: Number(length), clock }, listed: !!listed });
  return host({ game, options: { points: Number(points) }, against: against || null, listed: !!listed && !against });
});
onSubmit(byId("at-once"), ({ submitter }) => host({ game: "okey", against: submitter?.getAttribute("value") }));

const SAMPLE = "r7 r8 r9 - k11 b11 y11 - b3 y5 b5 f";
byId("sample-rack").append(
  ...SAMPLE.split(" ").map((tile) => element("span", "slot", tile === "-" ? "" : drawTile(tile, "y5"))),
);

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
