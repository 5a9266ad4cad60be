// The strip that leads to what needs an answer now, from whatever page is open: a live table, or an urgent notice.

import { call, ignoreRefusal } from "../common/api.js";
import { currentPath, withBase } from "../common/base-path.js";
import { byId, element } from "../common/dom.js";
import { sessionStore } from "../common/storage.js";
import { setTitlePart } from "../common/title.js";
import { t } from "../common/words.js";

/** @param {LiveTable} table @returns {[string, string]} */
function invitationTo({ game, begun, seat }) {
  const name = JSON.parse(byId("game-titles").textContent ?? "")[game] ?? game;
  if (begun) return [t("{game}: your match is going on.", { game: name }), t("Go back")];
  if (seat === null) return [t("{game}: you are challenged.", { game: name }), t("Answer")];
  return [t("{game}: your table is ready, and waits for you.", { game: name }), t("Sit down")];
}

/** Once for each table, and never away from a game that is being played. @param {LiveTable} table @param {LiveTable[]} tables */
function mayLeadTo(table, tables) {
  const isPlaying = tables.some((each) => each.begun && currentPath() === `/t/${each.table}`);
  if (isPlaying || document.hidden || sessionStore.getItem("led-to") === table.table) return false;
  sessionStore.setItem("led-to", table.table);
  return true;
}

/** @typedef {{key: string, address: string, text: string, answer: string, isWaiting?: boolean, id?: number}} Line */

/** @type {LiveTable[]} */ let liveTables = [];
/** @type {UrgentNotice[]} */ let urgent = [];
/** The lines that have been closed, and the notices that have been read where they lead. @type {Set<string>} */
const dismissed = new Set();

/** @param {number[]} notices */
const markRead = (notices) => call("POST", "/api/me/inbox/read", { notices }).catch(ignoreRefusal);

/** The page that is open is that address, or offers it itself. @param {string} address */
const isHere = (address) =>
  [currentPath(), currentPath() + location.hash, document.body.dataset.offers].includes(address);

/** @param {LiveTable[]} tables */
export function showLiveTables(tables) {
  liveTables = tables;
  const next = tables.find((each) => !isHere(`/t/${each.table}`) && !dismissed.has(lineOf(each).key));
  if (next?.tournament && !next.begun && mayLeadTo(next, tables)) location.assign(withBase(`/t/${next.table}`));
  else draw();
}

/** @param {UrgentNotice[]} notices */
export function showUrgent(notices = urgent) {
  urgent = notices;
  const seen = notices.filter(({ id, address }) => isHere(address) && !document.hidden && !dismissed.has(String(id)));
  for (const { id } of seen) dismissed.add(String(id));
  if (seen.length) markRead(seen.map(({ id }) => id));
  draw();
}

/** @param {LiveTable} table @returns {Line} */
function lineOf(table) {
  const [text, answer] = invitationTo(table);
  const key = `${table.table} ${table.begun} ${table.seat}`;
  return { key, address: `/t/${table.table}`, text, answer, isWaiting: !table.begun };
}

function draw() {
  /** @type {Line[]} */
  const lines = [...liveTables.map(lineOf), ...urgent.map((notice) => ({ ...notice, key: String(notice.id) }))];
  const next = lines.find(({ key, address }) => !isHere(address) && !dismissed.has(key));
  const strip = byId("live-table");
  strip.hidden = !next;
  setTitlePart("waiting", next?.isWaiting ? `● ${t("A table waits for you")} · ` : "");
  if (!next) return;
  const link = element("a", "", element("span", "", next.text), element("b", "", `${next.answer} →`));
  const close = Object.assign(element("button", "", "×"), { ariaLabel: t("Close") });
  close.onclick = () => {
    dismissed.add(next.key);
    if (next.id) markRead([next.id]);
    draw();
  };
  strip.replaceChildren(Object.assign(link, { href: withBase(next.address) }), close);
}

addEventListener("hashchange", () => showUrgent());
