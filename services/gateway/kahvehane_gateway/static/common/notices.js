// The line over the table: a lost connection, stopped clocks, or a passing word.

import { byId, setText } from "./dom.js";
import { t, tn } from "./words.js";

let passing = "";
let standing = "";
let timer = 0;

function draw() {
  setText(byId("notice"), standing || passing);
}

/** @param {string} text */
export function notify(text, milliseconds = 3500) {
  passing = text;
  clearTimeout(timer);
  timer = setTimeout(dismiss, milliseconds);
  draw();
}

function dismiss() {
  passing = "";
  draw();
}

/** @param {import("./table-client.js").TableClient} client */
export function watchConnection(client) {
  let told = 0;
  let toldOfRestore = false;
  addEventListener("pointerdown", dismiss, { capture: true }); // it lies over the table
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
      notify(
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
      notify(
        t(
          "This table was restored from a backup. Its later moves are lost, its dice or tiles may be known, and it earns no rewards.",
        ),
        12_000,
      );
    }
    draw();
  });
}
