// A room's page: coming in, being seen inside, and being led to its table.

import { call, ensurePlayerName, onSubmit, randomHex } from "../common/api.js";
import { withBase } from "../common/base-path.js";
import { byId, dialogById, inputById } from "../common/dom.js";
import { chooseGame, fillOptions, followChosenGame, optionsIn } from "../common/game-options.js";
import { REFRESHED } from "../common/live-page.js";
import { offerPush } from "../common/notify-me.js";
import { localStore, sessionStore } from "../common/storage.js";
import { keepVisiting } from "../common/visits.js";
import { t } from "../common/words.js";
import { showUrgent } from "../news/strip.js";

const page = /** @type {HTMLElement} */ (document.querySelector(".room-page"));
const path = `/api/rooms/${page.dataset.room}`;

/** Once for each table, so that Back and "Back to the room" stay here. */
function followOwnTable() {
  const address = document.getElementById("own-table")?.getAttribute("href");
  if (address && !document.hidden && sessionStore.getItem("led-from-room") !== address) leadTo(address);
}

/** @param {string} address */
function leadTo(address) {
  sessionStore.setItem("led-from-room", address);
  location.assign(address);
}

/** The choice lasts through refreshes and evenings. As a default, it does not hold a refresh up. */
function keepPartner() {
  const key = `partner ${path}`;
  const choices = [...document.querySelectorAll("input")].filter(({ name }) => name === "partner");
  const kept = choices.find(({ value }) => value === localStore.getItem(key));
  for (const choice of choices) {
    if (kept) choice.defaultChecked = choice.checked = choice === kept;
    choice.onchange = () => {
      localStore.setItem(key, choice.value);
      keepPartner();
    };
    choice.onclick = ({ detail }) => detail && choice.blur();
  }
}

function wire() {
  keepPartner();
  followOwnTable();
  offerPush();
  const door = document.getElementById("enter");
  if (door)
    onSubmit(door, async () => {
      await ensurePlayerName(inputById("name"), t("Guest"));
      await call("POST", `${path}/members`, { key: door.dataset.key });
      location.reload();
    });
  const starting = document.querySelector("form#start");
  if (starting instanceof HTMLFormElement)
    onSubmit(starting, async () => {
      const fields = { id: randomHex(12), ...Object.fromEntries(new FormData(starting)) };
      leadTo(withBase(`/t/${(await call("POST", `${path}/tables`, fields)).table.id}`));
    });
  const calling = document.getElementById("call");
  if (calling)
    onSubmit(calling, async ({ submitter }) => {
      await call("POST", `${path}/calls`);
      if (submitter) submitter.textContent = t("They have been called.");
    });
  document.getElementById("manage")?.addEventListener("click", () => dialogById("managing").showModal());
}

function wireTerms() {
  const form = /** @type {HTMLFormElement} */ (byId("terms"));
  const { game = "", options = "{}" } = form.dataset;
  followChosenGame(form);
  chooseGame(form, game);
  fillOptions(form, `${game}.`, JSON.parse(options));
  onSubmit(form, async () => {
    const { name, game } = Object.fromEntries(new FormData(form));
    await call("PUT", path, { name, game, options: optionsIn(form, `${game}.`) });
    location.reload();
  });
}

document.body.dataset.offers = `/r/${page.dataset.room}`; // so a call to this room counts as answered
showUrgent();
document.addEventListener(REFRESHED, wire);
wire();
if (document.getElementById("terms")) wireTerms();
keepVisiting(`${path}/visit`, () => "member" in page.dataset);
