// Saying that a match is unrated before it is played, and not only at its end.

import { setText } from "./dom.js";
import { notify } from "./notices.js";
import { t } from "./words.js";

/** @typedef {import("./table-client.js").TableClient} TableClient */

/** @param {TableClient} client */
function whyUnrated(client) {
  const { setup, seats } = client.table;
  if (setup.practice) return "";
  if (setup.friendly) return t("Unrated: this is a friendly.");
  if (seats.some((seat) => seat.computer)) return t("Unrated: the computer has a seat.");
  if (seats.some((seat) => client.page.people[seat.player]?.bot)) return t("Unrated: a bot is playing.");
  return seats.some((_, n) => client.isGuest(n)) ? t("Unrated: a guest is playing.") : "";
}

/** @param {TableClient} client */
export function showUnratedNote(client) {
  let told = false;
  client.watch(() => {
    const words = whyUnrated(client);
    for (const line of document.querySelectorAll(".unrated")) setText(line, words);
    const { seat, table } = client;
    const isBeginning = table.phase === "playing" && table.turns <= table.seats.length;
    if (told || !words || !isBeginning || seat === null || client.isGuest(seat)) return;
    told = true;
    notify(words, 6000);
  });
}
