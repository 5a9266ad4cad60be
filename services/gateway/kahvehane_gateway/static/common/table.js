// Everything on a table's page that is the same in every game.

import { Chat } from "../company/chat.js";
import { watchAbsence } from "./absence.js";
import { runClocks } from "./clocks.js";
import { byId, dialogById, setText } from "./dom.js";
import { watchConnection } from "./notices.js";
import { leadOnward, readOwnEnding } from "./onward.js";
import { remember } from "./preferences.js";
import { followRematch } from "./rematch.js";
import { showRewards } from "./rewards.js";
import { laySheets } from "./sheets.js";
import { Sitting } from "./sitting.js";
import { showStakes } from "./stakes.js";
import { setTitlePart } from "./title.js";
import { t } from "./words.js";

/** @param {(sitting: Sitting) => GamePage} makeGame */
export function sitDown(makeGame) {
  remember("sound");
  const sitting = new Sitting(makeGame);
  runClocks(sitting);
  laySheets(sitting);
  followRematch(sitting);
  showStakes(sitting);
  watchConnection(sitting);
  watchAbsence(sitting);
  byId("open-menu").onclick = () => dialogById("menu").showModal();
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  }
  showRewards(sitting);
  readOwnEnding(sitting);
  if (document.getElementById("prefer-onward")) leadOnward(sitting);
  if (document.getElementById("chat")) new Chat(sitting);
  let moment = "";
  sitting.watch(() => {
    const { round, phase } = sitting.table;
    if (moment !== `${round}/${phase}`) dialogById("question").close(); // it was about something that is over
    moment = `${round}/${phase}`;
    for (const link of document.querySelectorAll(".claim-seat")) link.toggleAttribute("hidden", !mayHoldASeat(sitting));
    const mine = sitting.latest.turn?.seat === sitting.seat && sitting.latest.deadline !== undefined;
    setTitlePart("turn", mine ? `● ${t("Your turn")} · ` : "");
  });
  return sitting;
}

/** A member who is signed out sees their own table as a spectator. @param {Sitting} sitting */
function mayHoldASeat({ seat, table, page }) {
  return seat === null && !table.outcome && table.seats.some(({ player }) => page.people[player]?.registered);
}

/** Ask before something that cannot be undone. @param {string} question @param {string} yes @returns {Promise<boolean>} */
export function confirmed(question, yes) {
  const dialog = dialogById("question");
  setText(byId("question-text"), question);
  setText(byId("question-yes"), yes);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
