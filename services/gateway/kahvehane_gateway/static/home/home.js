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
  const tavla = { length: Number(length), clock: against ? "standard" : clock };
  const options = game === "tavla" ? tavla : { points: Number(points) };
  return host({ game, options, against: against || null, listed: !!listed && !against });
});
for (const [game, options] of Object.entries({ tavla: { length: 3 }, okey: {} })) {
  const practice = /** @type {HTMLElement} */ (byId(game).querySelector(".practice"));
  onSubmit(practice, ({ submitter }) => host({ game, options, against: submitter?.getAttribute("value") }));
}

const SAMPLE = "r7 r8 r9 - k11 b11 y11 - b3 y5 b5 - k1 k2 k3 k4 - - y4 f y6 - - r13";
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
