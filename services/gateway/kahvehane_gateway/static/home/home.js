// The front page: finding a game, or opening a table.

import { call, goBy, onSubmit, randomHex } from "../common/api.js";
import { byId, element, inputById } from "../common/dom.js";
import { Refused } from "../common/refusals.js";
import { t } from "../common/words.js";
import { drawTile } from "../okey/tiles.js";
import { Board } from "../tavla/board.js";
import { START } from "../tavla/rules.js";
import { keepListsFresh } from "./lists.js";
import { seek } from "./seeking.js";

/** @param {object} wish */
async function host(wish) {
  const view = await call("POST", "/api/tables", { id: randomHex(12), ...wish });
  location.assign(`/t/${view.table.id}`);
}

/** @param {HTMLFormElement} form @param {string} game */
function optionsIn(form, game) {
  const { length, clock, points } = Object.fromEntries(new FormData(form));
  return game === "tavla" ? { length: Number(length), clock } : { points: Number(points) };
}

const hosting = /** @type {HTMLFormElement} */ (byId("host"));
onSubmit(hosting, async () => {
  const { game, who, rival, friendly } = Object.fromEntries(new FormData(hosting));
  if (who === "rival" && !String(rival).trim()) throw new Refused("no_rival");
  await goBy(inputById("name"), t("Guest"));
  const options = optionsIn(hosting, String(game));
  await host({
    game,
    options,
    listed: who === "anyone",
    friendly: !!friendly,
    challenge: who === "rival" ? rival : null,
  });
});

for (const game of ["tavla", "okey"]) {
  const form = /** @type {HTMLFormElement} */ (byId(game).querySelector("form"));
  onSubmit(form, async ({ submitter }) => {
    const [options, level] = [optionsIn(form, game), submitter?.getAttribute("value")];
    await goBy(inputById("name"), t("Guest"));
    if (level) return host({ game, options, against: level });
    const found = await seek(game, options, !!form.querySelector(".levels"));
    if (found === "computer") await host({ game, options, against: "medium" });
    else if (found) location.assign(`/t/${found}`);
  });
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

keepListsFresh();
