// The card that lies on the table whenever no round is being played: invitation, waiting, result.

import { openVerifier } from "../fairness/dialog.js";
import { call, ensurePlayerName, onSubmit } from "./api.js";
import { withBase } from "./base-path.js";
import { byId, copyText, inputById, isInDialog, setText } from "./dom.js";
import { notify } from "./notices.js";
import { absenceWords } from "./seats.js";
import { sound } from "./sound.js";
import { t } from "./words.js";

/** @typedef {import("./table-client.js").TableClient} TableClient */

const HOST = 0;
const cancelButtons = () => /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".cancel"));

/** @param {TableClient} client */
export function setUpSheets(client) {
  wireInvitation(client);
  wireEnding(client);
  byId("ready").onclick = () => client.connection.send({ type: "ready", round: client.table.round }).catch(() => {});
  let before = "";
  client.watch(() => {
    const sheet = sheetFor(client);
    for (const each of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-sheet]"))) {
      each.toggleAttribute("hidden", each.dataset.sheet !== sheet);
    }
    document.body.dataset.phase = client.table.phase;
    if (sheet === "join") drawJoining(client);
    if (sheet === "rematch") drawAwaited(client);
    if (sheet === "invite") drawInvitation(client);
    if (sheet === "resting") drawRest(client);
    if (sheet === "ended") drawEnding(client);
    if (sheet !== before) {
      if (before === "invite" || (before === "playing" && client.seat !== null)) sound("bell");
      // Not the button itself: a key that was meant for the board must not press it.
      if (!isInDialog()) /** @type {HTMLElement | null} */ (document.querySelector(`[data-sheet=${sheet}]`))?.focus();
    }
    before = sheet;
  });
}

/** @param {TableClient} client */
function sheetFor({ table, seat, page, placings }) {
  if (table.outcome && !placings) return "ending";
  if (table.phase !== "waiting") return table.phase;
  const keptForOthers = table.invited?.length && !table.invited.includes(page.me ?? "");
  if (seat === null) return keptForOthers ? "reserved" : "join";
  return table.invited?.length ? "rematch" : "invite";
}

/** @param {TableClient} client */
function wireInvitation(client) {
  const { table, publicUrl } = client.page;
  const link = inputById("invitation");
  link.value = `${publicUrl || location.origin}/t/${table}`;
  link.onfocus = () => link.select();
  byId("only-here").hidden = !["localhost", "127.0.0.1", "[::1]"].includes(new URL(link.value).hostname);
  byId("copy").onclick = async () => {
    link.select();
    await copyText(link.value);
    notify(t("The link is copied."));
  };
  byId("share").hidden = !navigator.share;
  byId("share").onclick = () => navigator.share({ url: link.value }).catch(() => {}); // dismissing it rejects
  for (const button of cancelButtons()) {
    button.onclick = async () => (await client.sendCommand({ type: "cancel" })) && location.assign(withBase("/"));
  }
  onSubmit(byId("join"), async ({ submitter }) => {
    if (submitter?.id === "decline")
      return call("POST", `/api/tables/${table}/decline`).then(() => location.assign(withBase("/")));
    await ensurePlayerName(inputById("name"), t("Guest"));
    await call("POST", `/api/tables/${table}/seat`);
    client.connection.reconnect();
  });
}

/** @param {TableClient} client */
function wireEnding(client) {
  const { table } = client.page;
  byId("verify").onclick = () =>
    openVerifier(
      table,
      client.table.seats.map((_, seat) => client.nameOf(seat)),
    );
  byId("peek").onclick = () => {
    const peeking = byId("ended").classList.toggle("peeking");
    byId("peek").ariaExpanded = String(!peeking);
  };
}

/** @param {TableClient} client */
function drawRest(client) {
  const { seat, table } = client;
  const [headline, detail] = client.game.roundResult() ?? ["", ""];
  setText(byId("round-title"), headline);
  setText(byId("round-detail"), detail);
  const ready = inputById("ready");
  ready.hidden = seat === null;
  ready.disabled = seat !== null && !!table.ready?.includes(seat);
}

/** @param {TableClient} client */
function drawEnding(client) {
  const { seat, table } = client;
  if (!table.outcome || !client.placings) return;
  const { ranks, reason } = table.outcome;
  const erased = table.seats.some(({ player }) => client.page.people[player]?.name === "");
  const [headline, detail, score = ""] = ranks.length
    ? client.game.tableResult(table.outcome, client.placings)
    : unplayedWords(reason, erased, table);
  setText(byId("ending-title"), headline);
  setText(byId("ending-detail"), detail);
  setText(byId("ending-score"), score);
  byId("verify").hidden = byId("peek").hidden = byId("afterwards").hidden = !ranks.length;
  setText(
    byId("ending-absence"),
    absenceWords(table, (each) => client.nameOf(each)),
  );
  byId("rematch").hidden =
    seat === null || erased || !!table.setup.tournament || table.seats.length < table.setup.seats;
}

/** @param {Outcome["reason"]} reason @param {boolean} erased @param {Table} table @returns {string[]} */
function unplayedWords(reason, erased, { setup, seats }) {
  if (setup.tournament) return [t("The match was not played out"), t("The tournament's page shows its result.")];
  if (erased) return [t("The table has closed"), t("One of its players has erased their account.")];
  if (reason === "no_show")
    return [t("The match did not begin"), t("A player did not come to the table in time. Nobody won or lost.")];
  if (reason === "declined") return [t("The table has closed"), t("The invitation was declined.")];
  if (reason === "expired") return [t("The table has closed"), t("Nobody joined it in time.")];
  if (setup.practice) return [t("The table has closed"), t("Nobody won or lost.")];
  return [
    t("The table has closed"),
    seats.length > 1 ? t("A player left it before it began.") : t("Its host closed it."),
  ];
}

/** @param {TableClient} client @param {Outcome["reason"]} reason @param {number} loser */
export function forfeitWords(client, reason, loser) {
  if (reason !== "timeout" && reason !== "resigned") return "";
  if (loser === client.seat) return reason === "timeout" ? t("Your time ran out.") : t("You resigned.");
  const name = client.nameOf(loser);
  return reason === "timeout" ? t("{name} ran out of time.", { name }) : t("{name} resigned.", { name });
}

/** @param {TableClient} client */
function drawInvitation({ table }) {
  const { seats } = table.setup;
  setText(byId("seated"), seats > 2 ? t("{n} of {seats} seats are taken.", { n: table.seats.length, seats }) : "");
}

/** @param {TableClient} client */
function drawAwaited(client) {
  const { invited = [], seats } = client.table;
  const absent = invited.filter((player) => !seats.some((seat) => seat.player === player));
  const names = absent.map((player) => `\u2068${client.called(player)}\u2069`).join(", ");
  setText(byId("awaited"), t("Waiting for an answer from {names}.", { names }));
}

/** @param {TableClient} client */
function drawJoining(client) {
  const { setup, invited } = client.table;
  const name = client.nameOf(HOST);
  const isAsked = !!invited?.includes(client.page.me ?? "");
  const waiting = isAsked ? t("{name} wants a rematch.", { name }) : t("{name} is waiting for a game", { name });
  setText(byId("join-title"), setup.challenge ? t("{name} challenges you", { name }) : waiting);
  byId("decline").hidden = !invited?.length;
}
