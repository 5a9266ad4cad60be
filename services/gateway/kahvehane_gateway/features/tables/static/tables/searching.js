// A search that goes on while its player plays the computer.

import { call, ignoreRefusal, randomHex } from "../common/api.js";
import { withBase } from "../common/base-path.js";
import { byId, inputById } from "../common/dom.js";
import { notify } from "../common/notices.js";
import { Refused } from "../common/refusals.js";
import { sound } from "../common/sound.js";
import { sessionStore } from "../common/storage.js";
import { sleep } from "../common/timing.js";
import { t } from "../common/words.js";

export const ASK_EVERY = 1000;
const KEY = "search";

/** @param {string} table against the computer @param {{game: string, options: object}} terms */
export function goOnSearchingAt(table, terms) {
  sessionStore.setItem(KEY, JSON.stringify({ terms, meanwhile: table }));
}

/** Returns a function that undoes this. @param {string} id the search's @param {() => void} [stopped] */
export function stopOnLeaving(id, stopped = () => {}) {
  const leave = () => {
    stopped();
    fetch(withBase(`/api/me/seek?id=${id}`), { method: "DELETE", keepalive: true });
  };
  addEventListener("pagehide", leave);
  return () => removeEventListener("pagehide", leave);
}

/** An outage ends no search. @param {unknown} error */
function goOnUnlessRefused(error) {
  const isPassing = error instanceof Refused && ["unavailable", "busy", "rate_limited"].includes(error.code);
  return isPassing ? { table: null } : ignoreRefusal(error);
}

/** @param {string} table the page's */
export async function resumeSearch(table) {
  const { terms, meanwhile, found } = JSON.parse(sessionStore.getItem(KEY) ?? "{}");
  if (table === found) {
    sessionStore.removeItem(KEY);
    await call("POST", `/api/tables/${meanwhile}/call-off`).catch(ignoreRefusal);
  }
  if (table !== meanwhile || found) return;
  const wanted = inputById("keep-searching");
  byId("searching").hidden = false;
  notify(t("The search goes on. You will be told when somebody comes."));
  const id = randomHex(12);
  stopOnLeaving(id);
  for (; ; await sleep(ASK_EVERY)) {
    if (document.hidden || !wanted.checked) continue; // a search that is not repeated is not seen
    const answer = await call("PUT", "/api/me/seek", { id, ...terms, meanwhile }).catch(goOnUnlessRefused);
    if (answer && !answer.table) continue;
    byId("searching").hidden = true;
    if (!answer) return;
    sessionStore.setItem(KEY, JSON.stringify({ meanwhile, found: answer.table }));
    return sound("bell"); // the strip leads there
  }
}
