// A table's page and the player's other business: the next table that waits, and the notice of this one's end.

import { onNews } from "../news/feed.js";
import { call, ignoreRefusal } from "./api.js";
import { withBase } from "./base-path.js";
import { byId } from "./dom.js";
import { sleep } from "./timing.js";
import { prefers, remember } from "./preferences.js";

/** @typedef {import("./table-client.js").TableClient} TableClient */

const A_LAST_LOOK = 1200;

/** A result that has been seen here is not news. @param {TableClient} client */
export function readOwnEnding(client) {
  let seen = false;
  function read() {
    if (document.hidden || !client.table?.outcome || client.seat === null) return;
    seen = true;
    call("POST", "/api/me/inbox/read", { table: client.page.table }).catch(ignoreRefusal);
  }
  client.watch(() => seen || read());
  onNews((frame) => frame.type === "inbox" && frame.unread && read()); // its notice may have come late
  document.addEventListener("visibilitychange", read);
}

/** For a correspondence table, whose game's page has a place for `#onward`. @param {TableClient} client */
export function offerNextTable(client) {
  remember("onward");
  const link = /** @type {HTMLAnchorElement} */ (byId("onward"));
  /** @type {boolean | null} */ let wasMine = null;
  client.watch(async () => {
    const { seat, table } = client;
    const mine = table.turn?.seat === seat;
    if (seat === null || mine === wasMine) return;
    const justMoved = wasMine;
    wasMine = mine;
    link.hidden = true;
    /** @type {{tables: {table: string, my_turn: boolean, against: string | null}[]} | undefined} */
    const known = mine ? undefined : await call("GET", "/api/me/tables").catch(ignoreRefusal);
    const next = known?.tables.find((each) => each.my_turn && !each.against && each.table !== table.id);
    if (!next || wasMine) return;
    link.href = withBase(`/t/${next.table}`);
    link.hidden = false;
    // Not from a result, which deserves a look, nor from a roll that cannot be played and comes straight back.
    if (!justMoved || !prefers("onward") || !table.turn || table.turn.forced) return;
    await sleep(A_LAST_LOOK);
    if (!wasMine && !document.querySelector("dialog[open]")) location.assign(link.href);
  });
}
