// The options of a new table. They are remembered for each game and each way to play it.

import { call, ensurePlayerName, onSubmit, randomHex } from "../common/api.js";
import { withBase } from "../common/base-path.js";
import { byId, dialogById, inputById, setText } from "../common/dom.js";
import { chooseGame, fillOptions, followChosenGame, optionsIn } from "../common/game-options.js";
import { Refused } from "../common/refusals.js";
import { localStore } from "../common/storage.js";
import { t } from "../common/words.js";
import { hostedTable, seek } from "./seeking.js";

const dialog = dialogById("new-table");
const form = /** @type {HTMLFormElement} */ (byId("host"));
const keyOf = (/** @type {unknown} */ game) => `options ${game} ${form.dataset.way}`;

/** @param {object} request */
export async function host(request, query = "") {
  location.assign(withBase(`/t/${await hostedTable(request)}${query}`));
}

/** With no game, the player chooses it here. @param {string} way @param {string} [game] */
function open(way, game, title = t("New table")) {
  form.dataset.way = way;
  form.classList.toggle("any-game", !game);
  setText(byId("new-table-title"), title);
  for (const part of form.querySelectorAll("[data-ways]")) {
    part.toggleAttribute("hidden", part.getAttribute("data-ways") !== way);
  }
  for (const { value } of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name=game]"))) {
    fillOptions(form, `${value}.`, JSON.parse(localStore.getItem(keyOf(value)) ?? "{}"));
  }
  if (game) chooseGame(form, game);
  dialog.showModal();
}

/** @param {{game: string, options: object}} terms */
async function withFriends(terms) {
  const fields = new FormData(form);
  const { who, rival, friendly, club, room } = Object.fromEntries(fields);
  if (who === "room") {
    const made = await call("POST", "/api/rooms", { id: randomHex(12), name: room, ...terms });
    return location.assign(withBase(`/r/${made.id}/${made.key}`));
  }
  if (who === "rival" && !String(rival).trim()) throw new Refused("no_rival");
  const others = fields.getAll(`invite-${terms.game}`).filter((name) => String(name).trim());
  const invited = who === "rival" ? { challenge: rival, invite: others } : {};
  await host({ ...terms, ...invited, friendly: !!friendly, club: who === "club" ? club : null });
}

/** A game that lasts days is not paired, so it is listed. @param {{game: string, options: object}} terms */
async function withAnyone(terms) {
  try {
    await seek(terms);
  } catch (error) {
    if (!(error instanceof Refused && error.code === "bad_options")) throw error;
    await host({ ...terms, listed: true });
  }
}

/** @param {SubmitEvent} event */
async function submit({ submitter }) {
  const game = String(new FormData(form).get("game"));
  const terms = { game, options: optionsIn(form, `${game}.`) };
  localStore.setItem(keyOf(game), JSON.stringify(terms.options));
  await ensurePlayerName(inputById("name"), t("Guest"));
  const { way } = form.dataset;
  const firstGame = submitter?.dataset.options;
  const choice = submitter?.getAttribute("value");
  if (firstGame) await host({ game, options: JSON.parse(firstGame), against: "easy" }, "?guide");
  // Enter in a field presses the form's first button, which may be another way's.
  else if (way === "computer")
    await host({ ...terms, against: submitter?.matches("[name=level]") ? choice : "medium" });
  else if (way === "friends") await withFriends(terms);
  else if (choice === "list") await host({ ...terms, listed: true });
  else await withAnyone(terms);
}

export function setUpNewTable() {
  followChosenGame(form);
  onSubmit(form, submit);
  for (const button of /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll(".ways button"))) {
    const game = button.parentElement?.dataset.game;
    button.onclick = () => open(button.value, game, `${byId(`${game}-title`).textContent} · ${button.textContent}`);
  }
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  addEventListener("pagehide", () => dialog.close()); // so that Back shows the page
  if ("opens" in dialog.dataset) open("friends");
}
