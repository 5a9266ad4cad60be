// The strip that leads to a live table which waits for the player, from whatever page they are on.

import { byId, element } from "../common/dom.js";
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
  const isPlaying = tables.some((each) => each.begun && location.pathname === `/t/${each.table}`);
  if (isPlaying || document.hidden || sessionStorage.getItem("led-to") === table.table) return false;
  sessionStorage.setItem("led-to", table.table);
  return true;
}

/** @type {Set<string>} */
const dismissed = new Set();

/** @param {LiveTable[]} tables */
export function showLiveTables(tables) {
  const keyOf = (/** @type {LiveTable} */ each) => `${each.table} ${each.begun} ${each.seat}`;
  const next = tables.find((each) => location.pathname !== `/t/${each.table}` && !dismissed.has(keyOf(each)));
  if (next?.tournament && !next.begun && mayLeadTo(next, tables)) return location.assign(`/t/${next.table}`);
  const strip = byId("live-table");
  strip.hidden = !next;
  setTitlePart("waiting", next && !next.begun ? `● ${t("A table waits for you")} · ` : "");
  if (!next) return;
  const [words, verb] = invitationTo(next);
  const link = Object.assign(element("a", "", element("span", "", words), element("b", "", `${verb} →`)), {
    href: `/t/${next.table}`,
  });
  const close = Object.assign(element("button", "", "×"), { ariaLabel: t("Close") });
  close.onclick = () => {
    dismissed.add(keyOf(next));
    showLiveTables(tables);
  };
  strip.replaceChildren(link, close);
}
