// A tournament's page: entering it, and verifying its draw.

import { call, ensurePlayerName, onSubmit, randomHex } from "../common/api.js";
import { byId, dialogById, inputById, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { REFRESHED, refresh } from "../common/live-page.js";
import { localStore } from "../common/storage.js";
import "./refusals.js";

const { tournament = "", commitment = "" } = document.querySelector("main")?.dataset ?? {};
const NOTES = `tournament-${tournament}`;

/** The first commitment that this browser saw, and the contribution that it made afterwards. @returns {TournamentNotes | null} */
const notes = () => JSON.parse(localStore.getItem(NOTES) ?? "null");

/** @param {HTMLFormElement} form */
async function enter(form) {
  await ensurePlayerName(inputById("name"), t("Guest"));
  const { id: player } = await call("GET", "/api/me");
  const known = notes();
  const own = known?.player === player && known ? known : { player, commitment, contribution: randomHex(32) };
  localStore.setItem(NOTES, JSON.stringify(own));
  const fields = new FormData(form);
  const partner = fields.get("partner") || fields.get("asking");
  await call("PUT", `/api/tournaments/${tournament}/entry`, { contribution: own.contribution, partner });
  location.reload(); // they may have become a guest, whose news the page must now follow
}

/** The lines of the last list that gave no name. @type {string[]} */
let skipped = [];

/** @param {HTMLFormElement} form */
async function addNames(form) {
  const list = { names: new FormData(form).get("names"), contribution: randomHex(32) };
  ({ skipped } = await call("POST", `/api/tournaments/${tournament}/entrants`, list));
  form.reset();
  await refresh();
}

async function verify() {
  const [record, { keys }, { verdictOn }] = await Promise.all([
    call("GET", `/api/tournaments/${tournament}/record`),
    call("GET", "/api/keys"),
    import("./verify.js"),
  ]);
  const { isSound, words } = verdictOn(tournament, record, notes(), keys);
  byId("verdict-text").dataset.verdict = isSound ? "yes" : "no";
  setText(byId("verdict-text"), words);
  dialogById("verdict").showModal();
}

function wire() {
  const entering = document.forms.namedItem("enter");
  const verifying = document.forms.namedItem("verify");
  if (entering) onSubmit(entering, () => enter(entering));
  const adding = document.forms.namedItem("add-names");
  if (adding) {
    onSubmit(adding, () => addNames(adding));
    byId("skipped").hidden = !skipped.length;
    setText(byId("skipped"), t("These lines were not taken for names: {lines}", { lines: skipped.join(" · ") }));
  }
  if (verifying) onSubmit(verifying, verify);
}

document.addEventListener(REFRESHED, wire);
wire();
