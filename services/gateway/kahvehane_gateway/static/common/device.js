// What a phone does for its player: it buzzes on their turn, and stays awake during a live game.

import { inputById } from "./dom.js";
import { prefers, remember } from "./preferences.js";

/** @typedef {import("./table-client.js").TableClient} TableClient */

const BUZZ_MILLISECONDS = 60;

/** @param {TableClient} client */
export function buzzOnOwnTurn(client) {
  remember("buzz");
  const canBuzz = "vibrate" in navigator && navigator.maxTouchPoints > 0;
  inputById("prefer-buzz").closest("label")?.toggleAttribute("hidden", !canBuzz);
  let wasMine = false;
  client.watch(() => {
    const { turn } = client.table;
    if (!turn) return;
    const isMine = turn.seat === client.seat;
    const isAllowed = canBuzz && navigator.userActivation?.hasBeenActive; // a browser wants a touch first
    if (isMine && !wasMine && isAllowed && prefers("buzz")) navigator.vibrate(BUZZ_MILLISECONDS);
    wasMine = isMine;
  });
}

/** @param {TableClient} client */
export function keepScreenAwake(client) {
  /** @type {Promise<WakeLockSentinel | undefined> | null} */
  let lock = null;
  function update() {
    const table = client.latest;
    // The browser lets go by itself when the page is hidden.
    const isWanted = !document.hidden && !!table?.round && !table.outcome && !table.setup.correspondence;
    if (isWanted) {
      lock ??= navigator.wakeLock.request().catch(() => undefined);
    } else {
      lock?.then((held) => held?.release());
      lock = null;
    }
  }
  /** An iPhone refuses the lock unless the player has just tapped, and a low battery refuses or ends it. */
  async function askAgainIfLost() {
    const asked = lock;
    const held = await asked;
    if (asked !== lock || (held && !held.released)) return;
    lock = null;
    update();
  }
  if (!("wakeLock" in navigator)) return;
  client.watch(update);
  document.addEventListener("visibilitychange", update);
  for (const sign of ["pointerup", "keydown"]) addEventListener(sign, askAgainIfLost, { capture: true });
}
