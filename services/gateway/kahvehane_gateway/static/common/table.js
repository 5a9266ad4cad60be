// Everything on a table's page that is the same in every game.

import { Chat } from "../chat/chat.js";
import { Faces } from "../tables/faces.js";
import { showSpectators } from "../tables/spectators.js";
import { offerHomeScreen } from "../tables/home-screen.js";
import { resumeSearch } from "../tables/searching.js";
import { offerNextSeat, watchWaiting } from "../tables/waiting.js";
import { watchAbsence } from "./absence.js";
import { runClocks } from "./clocks.js";
import { buzzOnOwnTurn, keepScreenAwake } from "./device.js";
import { byId, dialogById, setText } from "./dom.js";
import { watchConnection } from "./notices.js";
import { offerNextTable, readOwnEnding } from "./next-table.js";
import { offerPlaces } from "./places.js";
import { remember } from "./preferences.js";
import { followRematch } from "./rematch.js";
import { showRewards } from "./rewards.js";
import { setUpSheets } from "./sheets.js";
import { TableClient } from "./table-client.js";
import { showUnratedNote } from "./unrated.js";
import { setTitlePart } from "./title.js";
import { t } from "./words.js";

/** @param {(client: TableClient) => GamePage} makeGame */
export function startTablePage(makeGame) {
  remember("sound");
  const client = new TableClient(makeGame);
  runClocks(client);
  setUpSheets(client);
  watchWaiting(client);
  offerNextSeat(client);
  offerHomeScreen(client);
  resumeSearch(client.page.table);
  offerPlaces(client);
  followRematch(client);
  showUnratedNote(client);
  watchConnection(client);
  watchAbsence(client);
  byId("open-menu").onclick = () => dialogById("menu").showModal();
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  }
  showRewards(client);
  readOwnEnding(client);
  if (document.getElementById("prefer-onward")) offerNextTable(client);
  if (document.getElementById("guide")) import("./guide.js").then(({ startGuide }) => startGuide(client));
  new Chat(client, new Faces(client));
  showSpectators(client);
  buzzOnOwnTurn(client);
  keepScreenAwake(client);
  client.watch(() => {
    const question = dialogById("question");
    if (question.dataset.askedIn !== stageOf(client)) question.close(); // it was about something that is over
    for (const link of document.querySelectorAll(".claim-seat")) link.toggleAttribute("hidden", !mayHoldASeat(client));
    const mine = client.latest.turn?.seat === client.seat && client.latest.deadline !== undefined;
    setTitlePart("turn", mine ? `● ${t("Your turn")} · ` : "");
  });
  return client;
}

/** A member who is signed out sees their own table as a spectator. @param {TableClient} client */
function mayHoldASeat({ seat, table, page }) {
  return seat === null && !table.outcome && table.seats.some(({ player }) => page.people[player]?.registered);
}

/** @param {TableClient} client */
const stageOf = ({ table }) => `${table.round}/${table.phase}`;

/**
 * Ask before something that cannot be undone.
 * @param {TableClient} client @param {string} question @param {string} yes @returns {Promise<boolean>}
 */
export function confirmed(client, question, yes) {
  const dialog = dialogById("question");
  dialog.dataset.askedIn = stageOf(client);
  setText(byId("question-text"), question);
  setText(byId("question-yes"), yes);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
