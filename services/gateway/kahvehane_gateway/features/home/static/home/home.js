// The front page: finding a game, or opening a table.

import { call, ensurePlayerName, onSubmit, randomHex } from "../common/api.js";
import { byId, inputById } from "../common/dom.js";
import { followChosenGame, optionsIn } from "../common/game-options.js";
import { Refused } from "../common/refusals.js";
import { t } from "../common/words.js";
import { wireActions } from "../common/actions.js";
import { keepFresh } from "../news/refreshing.js";
import { seek } from "./seeking.js";

/** @param {object} request */
async function host(request, query = "") {
  const view = await call("POST", "/api/tables", { id: randomHex(12), ...request });
  location.assign(`/t/${view.table.id}${query}`);
}

const hosting = /** @type {HTMLFormElement} */ (byId("host"));
followChosenGame(hosting);

onSubmit(hosting, async () => {
  const { game, who, rival, friendly, club } = Object.fromEntries(new FormData(hosting));
  const others = new FormData(hosting).getAll(`invite-${game}`).filter((name) => String(name).trim());
  if (who === "rival" && !String(rival).trim()) throw new Refused("no_rival");
  await ensurePlayerName(inputById("name"), t("Guest"));
  const options = optionsIn(hosting, `${game}.`);
  await host({
    game,
    options,
    listed: who === "anyone",
    friendly: !!friendly,
    challenge: who === "rival" ? rival : null,
    invite: who === "rival" ? others : [],
    club: who === "club" ? club : null,
  });
});

for (const form of document.forms) {
  const { game, whileSeeking = "" } = form.dataset;
  if (!game) continue;
  onSubmit(form, async ({ submitter }) => {
    const options = optionsIn(form);
    const level = submitter?.getAttribute("value");
    await ensurePlayerName(inputById("name"), t("Guest"));
    const firstGame = submitter?.dataset.options;
    if (firstGame) return host({ game, options: JSON.parse(firstGame), against: "easy" }, "?guide");
    if (level) return host({ game, options, against: level });
    const found = await seek(game, options, !!form.querySelector(".levels"), whileSeeking);
    if (found === "computer") await host({ game, options, against: "medium" });
    else if (found) location.assign(`/t/${found}`);
  });
}

const wireLists = () => wireActions(refreshLists);
const refreshLists = keepFresh(byId("lists"), `/lists${location.search}`, wireLists);
wireLists();
