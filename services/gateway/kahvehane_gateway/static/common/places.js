// Choosing where to sit, and so with whom, at a table with teams.

import { call, ensurePlayerName } from "./api.js";
import { element, inputById } from "./dom.js";
import { placesFor } from "./lifecycle.js";
import { notify } from "./notices.js";
import { Refused } from "./refusals.js";
import { t } from "./words.js";

/** @typedef {import("./table-client.js").TableClient} TableClient */

/** @param {TableClient} client */
export function offerPlaces(client) {
  let drawnFor = "";
  client.watch(() => {
    const { table, seat } = client;
    const { teams } = table.setup;
    const key = JSON.stringify([seat, table.seats, table.seats.map((_, each) => client.nameOf(each))]);
    if (!teams?.length || table.phase !== "waiting" || key === drawnFor) return;
    drawnFor = key;
    for (const holder of document.querySelectorAll(".places")) {
      const drawn = [...new Set(teams)].map((team) => drawTeam(client, teams, team));
      holder.replaceChildren(...drawn);
    }
  });
}

/** @param {TableClient} client @param {number[]} teams @param {number} team */
function drawTeam(client, teams, team) {
  const places = [...teams.keys()].filter((place) => teams[place] === team);
  const legend = element("legend", "", t("Team {n}", { n: team + 1 }));
  return element("fieldset", "", legend, ...places.map((place) => drawPlace(client, place)));
}

/** @param {TableClient} client @param {number} place */
function drawPlace(client, place) {
  const { table, seat, page } = client;
  const holder = table.seats.findIndex((each) => each.place === place);
  if (holder >= 0) return element("bdi", holder === seat ? "own" : "", client.nameOf(holder));
  const isFree = placesFor(table, table.seats[seat ?? -1]?.player ?? page.me).includes(place);
  if (!isFree || seat === 0) return element("span", "free", t("Empty seat"));
  const button = element("button", "button", t("Sit here"));
  button.type = "button";
  button.dataset.place = String(place);
  button.onclick = () => sitAt(client, place);
  return button;
}

/** @param {TableClient} client @param {number} place */
async function sitAt(client, place) {
  const isNew = client.seat === null;
  try {
    if (isNew) await ensurePlayerName(inputById("name"), t("Guest"));
    await call("PUT", `/api/tables/${client.page.table}/place`, { place });
    if (isNew) client.connection.reconnect();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    notify(error.message);
  }
}
