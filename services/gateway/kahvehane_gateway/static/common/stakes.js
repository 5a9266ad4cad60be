// Saying that a match is unrated before it is played, and not only at its end.

import { setText } from "./dom.js";
import { notify } from "./notices.js";
import { t } from "./words.js";

/** @typedef {import("./sitting.js").Sitting} Sitting */

/** @param {Sitting} sitting */
function whyUnrated(sitting) {
  const { setup, seats } = sitting.table;
  if (setup.practice) return "";
  if (setup.friendly) return t("Unrated: this is a friendly.");
  if (seats.some((seat) => seat.computer)) return t("Unrated: the computer has a seat.");
  return seats.some((_, n) => sitting.isGuest(n)) ? t("Unrated: a guest is playing.") : "";
}

/** @param {Sitting} sitting */
export function showStakes(sitting) {
  let told = false;
  sitting.watch(() => {
    const words = whyUnrated(sitting);
    for (const line of document.querySelectorAll(".unrated")) setText(line, words);
    const { seat, table } = sitting;
    const isBeginning = table.phase === "playing" && table.turns <= table.seats.length;
    if (told || !words || !isBeginning || seat === null || sitting.isGuest(seat)) return;
    told = true;
    notify(words, 6000);
  });
}
