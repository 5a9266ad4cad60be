// Waiting to be paired, and what can be done meanwhile.

import { call, randomHex } from "../common/api.js";
import { withBase } from "../common/base-path.js";
import { byId, dialogById, setText } from "../common/dom.js";
import { Refused } from "../common/refusals.js";
import { sleep } from "../common/timing.js";
import { t } from "../common/words.js";
import { ASK_EVERY, goOnSearchingAt, stopOnLeaving } from "../tables/searching.js";

/** @typedef {{game: string, options: object}} Terms */

const NEAR_SHOWN = 3;

/** @param {object} request @returns {Promise<string>} its id */
export const hostedTable = async (request) =>
  (await call("POST", "/api/tables", { id: randomHex(12), ...request })).table.id;

/** Some options, such as a clock, are only for play among people. @param {Terms} terms */
async function practiceTable({ game, options }) {
  try {
    return await hostedTable({ game, options, against: "medium" });
  } catch (error) {
    if (!(error instanceof Refused && error.code === "bad_options")) throw error;
    return hostedTable({ game, against: "medium" });
  }
}

/** It ends by leading to a table, or because the player gave up. @param {Terms} terms */
export async function seek(terms) {
  const choice = await waitInDialog(terms);
  if (choice.startsWith("{")) return seek(JSON.parse(choice).seek);
  if (choice === "lookout") {
    await call("POST", "/api/me/lookouts", { game: terms.game });
    dialogById("new-table").close();
    dialogById("looking-out").showModal();
  } else if (choice) {
    const table = choice === "computer" ? await practiceTable(terms) : choice;
    if (table.includes("-practice-")) goOnSearchingAt(table, terms);
    location.assign(withBase(`/t/${table}`));
  }
}

/** @param {Terms} terms @returns {Promise<string>} a table's id, or the value of the button that was pressed */
async function waitInDialog(terms) {
  const dialog = dialogById("seeking");
  const ways = /** @type {HTMLElement | null} */ (document.querySelector(`.ways[data-game=${terms.game}]`));
  const id = randomHex(12);
  const closed = new Promise((resolve) => (dialog.onclose = resolve));
  setText(byId("seeking-note"), ways?.dataset.whileSeeking ?? "");
  byId("settle").hidden = !document.querySelector(`#host [data-for-game=${terms.game}] .levels`);
  byId("look-out").hidden = true;
  dialog.returnValue = "";
  dialog.showModal();
  const forget = stopOnLeaving(id, () => dialog.close()); // a stopped search does not go on if Back restores the page
  try {
    while (dialog.open) {
      offerNear(terms.game);
      const { table, nobody_came } = await call("PUT", "/api/me/seek", { id, ...terms });
      if (table) return table;
      if (nobody_came) setText(byId("seeking-note"), t("Nobody has come yet. The search goes on."));
      byId("look-out").hidden = !nobody_came && !!byId("near").childElementCount;
      await Promise.race([closed, sleep(ASK_EVERY)]);
    }
    // If it is too late, somebody is already waiting at a table.
    return (await call("DELETE", `/api/me/seek?id=${id}`)).table ?? dialog.returnValue;
  } finally {
    forget();
    dialog.close();
  }
}

/** The page's own rows for the others who wait for this game, at any options. @param {string} game */
function offerNear(game) {
  const rows = [...document.querySelectorAll(`#open-tables .row[data-game=${game}]`)].slice(0, NEAR_SHOWN);
  const copies = rows.map((row) => {
    const copy = /** @type {HTMLElement} */ (row.cloneNode(true));
    copy.removeAttribute("form");
    copy.setAttribute("value", copy.dataset.quick ?? "");
    return `<li>${copy.outerHTML}</li>`;
  });
  const near = byId("near");
  if (near.dataset.shown !== copies.join("")) near.innerHTML = near.dataset.shown = copies.join("");
}
