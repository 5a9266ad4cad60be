// A table that has not begun: who is missing, and what those who are there can do about it.

import { call, ensurePlayerName } from "../common/api.js";
import { withBase } from "../common/base-path.js";
import { byId, inputById, setText } from "../common/dom.js";
import { notify } from "../common/notices.js";
import { offerPush } from "../common/notify-me.js";
import { Refused } from "../common/refusals.js";
import { together } from "../common/seats.js";
import { keepVisiting } from "../common/visits.js";
import { t } from "../common/words.js";

/** @typedef {import("../common/table-client.js").TableClient} TableClient */

const HOST = 0;
const each = (/** @type {string} */ selector) =>
  /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(`.sheet ${selector}`));

/** @param {() => Promise<unknown>} action */
const toldIfRefused = (action) => () =>
  action().catch((error) => {
    if (!(error instanceof Refused)) throw error;
    notify(error.message);
  });

/** @param {TableClient} client */
export function watchWaiting(client) {
  const path = `/api/tables/${client.page.table}`;
  /** As of the seats that are shown. Null until the lobby has said. @type {string[] | null} */
  let missing = null;
  let askedFor = "";
  const isWaiting = () => client.seat !== null && !client.table.round && !client.table.outcome;
  const visitNow = keepVisiting(
    `${path}/visit`,
    () => isWaiting() && client.table.setup.patient === true,
    (answer) => {
      missing = answer.missing;
      client.render();
      client.contributeIfDue();
    },
  );

  // The last contribution starts the clocks, so it waits for whoever has made theirs and then stepped out.
  client.mayContribute = () => {
    const done = client.table.seats.filter((seat) => seat.contribution).map((seat) => seat.player);
    const areThere = !done.length || (!!missing && !done.some((player) => missing?.includes(player)));
    return !client.table.setup.patient || (!document.hidden && areThere);
  };
  document.addEventListener("visibilitychange", () => (missing = null));

  const actions = {
    ".call": () => call("POST", `${path}/calls`).then(() => notify(t("They have been called."))),
    ".start": () => call("POST", `${path}/start`),
    ".stand-up": async () => {
      // What a player has contributed to the dice is never dropped, so the seat cannot go to somebody else.
      const closesIt = client.table.setup.seats === 2;
      if (closesIt && !confirm(t("If you stand up, the table closes."))) return;
      await call("DELETE", `${path}/seat`);
      location.assign(withBase("/"));
    },
  };
  for (const [selector, action] of Object.entries(actions)) {
    for (const button of each(selector)) button.onclick = toldIfRefused(action);
  }
  offerPush();

  client.watch(() => {
    if (!isWaiting()) return;
    const seats = JSON.stringify([client.table.phase, client.table.seats]);
    if (seats !== askedFor) visitNow();
    askedFor = seats;
    draw(client, missing ?? []);
  });
}

/** @param {TableClient} client @param {string[]} missing */
function draw(client, missing) {
  const { seats, setup } = client.table;
  const away = missing.filter((player) => player !== seats[client.seat ?? HOST].player);
  const stepped = away.filter((player) => seats.some((seat) => seat.player === player));
  const names = together(stepped.map((player) => `\u2068${client.called(player)}\u2069`));
  const present = seats.filter(({ player, computer, absent }) => !computer && !absent && !away.includes(player));
  const isInCharge = client.seat === HOST || !present.includes(seats[HOST]);
  const hasGaps = client.table.phase === "waiting" || stepped.length > 0;
  const shown = {
    ".call": away.length > 0,
    ".start": isInCharge && hasGaps && !!setup.level && !setup.tournament && present.length >= 2,
    ".stand-up": client.seat !== HOST && !setup.tournament,
    ".cancel": client.seat === HOST && !setup.tournament,
    ".for-host": client.seat === HOST,
    ".for-guest": client.seat !== HOST,
  };
  for (const [selector, isShown] of Object.entries(shown)) for (const part of each(selector)) part.hidden = !isShown;
  for (const line of each(".missing")) setText(line, stepped.length ? t("Not at the table: {names}", { names }) : "");
}

/** A spectator can ask for a computer's seat at a listed table's rematch. @param {TableClient} client */
export function offerNextSeat(client) {
  const offer = byId("next-seat");
  const path = `/api/tables/${client.page.table}/next-seat`;
  let isWanted = false;
  keepVisiting(path, () => isWanted);
  byId("want-next-seat").onclick = toldIfRefused(async () => {
    await ensurePlayerName(inputById("name"), t("Guest"));
    await call("PUT", path, {});
    isWanted = true;
    offer.classList.add("wanted");
  });
  client.watch(() => {
    const { setup, seats, rematch } = client.table;
    const hasOpenSeat = setup.listed && !setup.tournament && seats.some((seat) => seat.computer);
    offer.hidden = client.seat !== null || !hasOpenSeat || !!rematch;
    if (isWanted && rematch) location.assign(withBase(`/t/${rematch.table}`));
  });
}
