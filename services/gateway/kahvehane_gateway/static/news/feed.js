// The page's news socket. It keeps the unread count, and lets other scripts listen.

import { BECAME_GUEST } from "../common/api.js";
import { withBase } from "../common/base-path.js";
import { setText } from "../common/dom.js";
import { sleep } from "../common/timing.js";
import { setTitlePart } from "../common/title.js";
import { showLiveTables, showUrgent } from "./strip.js";

/** @type {((frame: NewsFrame) => void)[]} */
const listeners = [];
/** @type {NewsFrame | undefined} */
let latestInbox;
let isReloadSuspended = false;

/** From now on the page sees to its own reloading. */
export const suspendReload = () => (isReloadSuspended = true);

/** @param {(frame: NewsFrame) => void} listener */
export function onNews(listener) {
  listeners.push(listener);
  if (latestInbox) listener(latestInbox); // it may have come before the listener's script
}

/** @param {number} unread */
function showCount(unread) {
  for (const badge of document.querySelectorAll(".unread")) setText(badge, unread ? String(unread) : "");
  setTitlePart("unread", unread ? `(${unread}) ` : "");
}

/** @param {NewsFrame} frame */
function receive(frame) {
  if (frame.type === "refused" && !isReloadSuspended) location.reload(); // signed out, or banned
  if (frame.type === "inbox") {
    latestInbox = frame;
    showCount(frame.unread);
    showUrgent(frame.urgent ?? []);
  }
  if (frame.type === "live_tables") showLiveTables(frame.tables);
  for (const listener of listeners) listener(frame);
}

/** @param {string} path */
async function stayConnected(path) {
  for (let pause = 500; ; pause = Math.min(2 * pause, 15_000)) {
    const socket = new WebSocket(location.origin.replace(/^http/, "ws") + withBase(path));
    socket.onopen = () => (pause = 250);
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    const reopen = () => socket.close(); // it was opened as nobody
    document.addEventListener(BECAME_GUEST, reopen);
    await new Promise((resolve) => (socket.onclose = resolve));
    document.removeEventListener(BECAME_GUEST, reopen);
    await sleep(pause * (1 + Math.random()));
  }
}

if (document.getElementById("lists")) stayConnected("/api/news?live_tables&open_tables&friends&community");
else if (document.querySelector(".site [data-live]")) stayConnected("/api/news?live_tables&friends&community");
else if (document.getElementById("bell")) stayConnected("/api/news?live_tables");
