// The dialog in which one player reports another.

import { call, onSubmit } from "../common/api.js";
import { byId, dialogById } from "../common/dom.js";
import { sessionStore } from "../common/storage.js";

/** @type {{player: string, table: string | null, sent: () => void}} */
let about;
let wired = false;

/** In this tab. It outlasts a reload. @param {string} player */
export const wasReported = (player) => sessionStore.getItem(`reported-${player}`) !== null;

/** @param {string} player @param {string | null} table @param {() => void} sent */
export function report(player, table, sent) {
  const form = /** @type {HTMLFormElement} */ (byId("report-form"));
  about = { player, table, sent };
  form.reset();
  dialogById("reporting").showModal();
  if (wired) return;
  wired = true;
  onSubmit(form, async () => {
    await call("POST", "/api/reports", {
      player: about.player,
      table: about.table,
      reason: new FormData(form).get("reason"),
    });
    dialogById("reporting").close();
    sessionStore.setItem(`reported-${about.player}`, "yes");
    about.sent();
  });
}
