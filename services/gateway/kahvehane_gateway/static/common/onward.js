// A table's page and the player's other business: the next table that waits, and the notice of this one's end.

import { onNews } from "../news/bell.js";
import { call, shrug } from "./api.js";
import { byId } from "./dom.js";
import { sleep } from "./pace.js";
import { prefers, remember } from "./preferences.js";

/** @typedef {import("./sitting.js").Sitting} Sitting */

const A_LAST_LOOK = 1200;

/** A result that has been seen here is not news. @param {Sitting} sitting */
export function readOwnEnding(sitting) {
  let seen = false;
  function read() {
    if (document.hidden || !sitting.table?.outcome || sitting.seat === null) return;
    seen = true;
    call("POST", "/api/me/inbox/read", { table: sitting.page.table }).catch(shrug);
  }
  sitting.watch(() => seen || read());
  onNews((frame) => frame.type === "inbox" && frame.unread && read()); // its notice may have come late
  document.addEventListener("visibilitychange", read);
}

/** For a correspondence table, whose game's page has a place for `#onward`. @param {Sitting} sitting */
export function leadOnward(sitting) {
  remember("onward");
  const link = /** @type {HTMLAnchorElement} */ (byId("onward"));
  /** @type {boolean | null} */ let wasMine = null;
  sitting.watch(async () => {
    const { seat, table } = sitting;
    const mine = table.turn?.seat === seat;
    if (seat === null || mine === wasMine) return;
    const justMoved = wasMine;
    wasMine = mine;
    link.hidden = true;
    /** @type {{tables: {table: string, my_turn: boolean, against: string | null}[]} | undefined} */
    const known = mine ? undefined : await call("GET", "/api/me/tables").catch(shrug);
    const next = known?.tables.find((each) => each.my_turn && !each.against && each.table !== table.id);
    if (!next || wasMine) return;
    link.href = `/t/${next.table}`;
    link.hidden = false;
    // Not from a result, which deserves a look, nor from a roll that cannot be played and comes straight back.
    if (!justMoved || !prefers("onward") || !table.turn || table.turn.forced) return;
    await sleep(A_LAST_LOOK);
    if (!wasMine && !document.querySelector("dialog[open]")) location.assign(link.href);
  });
}
