// "Hemen oyna": waiting to be paired.

import { call, randomHex } from "../common/api.js";
import { byId, dialogById, inputById, setText } from "../common/dom.js";
import { sleep } from "../common/timing.js";
import { labelledName } from "../common/seats.js";
import { t } from "../common/words.js";

const ASK_EVERY = 1000;

/**
 * @param {string} game @param {object} options @param {boolean} computerIsIn @param {string} note
 * @returns {Promise<string>} a table's id, "computer", or "" if the player gave up
 */
export async function seek(game, options, computerIsIn, note) {
  const dialog = dialogById("seeking");
  const id = randomHex(12);
  const closed = new Promise((resolve) => (dialog.onclose = resolve));
  setText(byId("seeking-note"), note);
  byId("settle").hidden = byId("open-seat").hidden = true;
  dialog.returnValue = "";
  dialog.showModal();
  const thisSeek = `/api/me/seek?id=${id}`;
  const leave = () => {
    dialog.close(); // a stopped search does not go on if Back restores the page
    fetch(thisSeek, { method: "DELETE", keepalive: true });
  };
  addEventListener("pagehide", leave);
  try {
    while (dialog.open) {
      const { table, nobody_came } = await call("PUT", "/api/me/seek", { id, game, options });
      if (table) return table;
      if (nobody_came) setText(byId("seeking-note"), t("Nobody has come yet. The search goes on."));
      byId("settle").hidden = !(nobody_came && computerIsIn);
      await offerOpenTable(game, options);
      await Promise.race([closed, sleep(ASK_EVERY)]);
    }
    // If it is too late, somebody is already waiting at a table.
    return (await call("DELETE", thisSeek)).table ?? dialog.returnValue;
  } finally {
    removeEventListener("pagehide", leave);
    dialog.close();
  }
}

/** Its host may be of any rating, or away, so the player chooses. @param {string} game @param {object} options */
async function offerOpenTable(game, options) {
  const wanted = Object.entries(options);
  const link = (/** @type {Api["Listing"]} */ each) => document.querySelector(`#open-tables [href="/t/${each.table}"]`);
  /** @type {Api["OpenTables"]} */
  const { tables } = await call("GET", "/api/tables");
  const open = tables.find(
    (each) => each.game === game && link(each) && wanted.every(([key, value]) => each.options[key] === value),
  );
  Object.assign(inputById("open-seat"), { hidden: !open, value: open?.table ?? "" });
  setText(byId("open-seat"), open ? t("{name} is waiting at an open table", { name: labelledName(open.host) }) : "");
}
