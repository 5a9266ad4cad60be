// Notes at a table. A passing one lies over the table until the next touch. A lasting one has a row above it.

import { byId, setText } from "./dom.js";
import { t, tn } from "./words.js";

/** It is true now, and stays until it is not. */
let standing = "";
let lasting = "";
let passingTimer = 0;
let lastingTimer = 0;

/** A passing note. @param {string} text */
export function notify(text, milliseconds = 3500) {
  setText(byId("notice"), text);
  clearTimeout(passingTimer);
  passingTimer = setTimeout(dismiss, milliseconds);
}

function dismiss() {
  setText(byId("notice"), "");
}

/** A lasting note. No touch dismisses it, because the table would move under the finger. @param {string} text @param {number} milliseconds */
export function notifyAboveTable(text, milliseconds) {
  lasting = text;
  clearTimeout(lastingTimer);
  lastingTimer = setTimeout(() => {
    lasting = "";
    drawRow();
  }, milliseconds);
  drawRow();
}

function drawRow() {
  setText(byId("lasting-notice"), standing || lasting);
}

/** @param {import("./table-client.js").TableClient} client */
export function watchConnection(client) {
  let told = 0;
  let toldOfRestore = false;
  addEventListener("pointerdown", dismiss, { capture: true });
  client.watch(() => {
    const { online } = client.connection;
    const { turn, phase } = client.latest;
    const { running, stopped } = client.time;
    byId("link").dataset.state = !online ? "offline" : running ? "online" : "stopped";
    setText(byId("link-text"), online ? t("Connected") : t("Reconnecting…"));
    standing = "";
    if (!online) standing = t("Connection lost. Reconnecting…");
    else if (!running && phase !== "ended") standing = t("The site is interrupted. The clocks are stopped.");
    else if (turn && stopped > Math.max(turn.stopped, told)) {
      const seconds = Math.ceil((stopped - Math.max(turn.stopped, told)) / 1000);
      told = stopped;
      notifyAboveTable(
        tn(
          "The clocks stood still for {n} second during an outage.",
          "The clocks stood still for {n} seconds during an outage.",
          seconds,
        ),
        10_000,
      );
    }
    if (client.latest.restored && phase !== "ended" && !toldOfRestore) {
      toldOfRestore = true;
      notifyAboveTable(
        t(
          "This table was restored from a backup. Its later moves are lost, its dice or tiles may be known, and it earns no rewards.",
        ),
        12_000,
      );
    }
    drawRow();
  });
}
