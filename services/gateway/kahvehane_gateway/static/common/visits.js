// Saying, for as long as this page is in front of its player, that they are here.

import { call, ignoreRefusal } from "./api.js";
import { withBase } from "./base-path.js";
import { sleep } from "./timing.js";

const EVERY = 4000;

/**
 * Returns a function that says it at once.
 * @param {string} path @param {() => boolean} isWanted @param {(answer: any) => void} [answered]
 */
export function keepVisiting(path, isWanted, answered = () => {}) {
  let wake = () => {};
  let hasTold = false;
  function leave() {
    const headers = { "Content-Type": "application/json" };
    if (hasTold)
      fetch(withBase(path), { method: "PUT", headers, body: '{"here": false}', keepalive: true }).catch(() => {});
    hasTold = false;
  }
  async function visit() {
    for (;;) {
      const woken = new Promise((resolve) => (wake = () => resolve(null)));
      if (!document.hidden && isWanted()) {
        hasTold = true;
        const answer = await call("PUT", path, {}).catch(ignoreRefusal);
        if (answer) answered(answer);
      }
      await Promise.race([woken, sleep(EVERY)]);
    }
  }
  addEventListener("pagehide", () => isWanted() && leave());
  document.addEventListener("visibilitychange", () => (document.hidden ? isWanted() && leave() : wake()));
  visit();
  return () => wake();
}
