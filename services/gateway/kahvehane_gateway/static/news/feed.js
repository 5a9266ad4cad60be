// The page's news socket. It keeps the unread count, and lets other scripts listen.

import { setText } from "../common/dom.js";
import { sleep } from "../common/timing.js";
import { setTitlePart } from "../common/title.js";
import { showLiveTables } from "./live-tables.js";

/** @type {((frame: NewsFrame) => void)[]} */
const listeners = [];
/** The latest frames that the bell counts, by type. @type {Map<string, {frame: NewsFrame, count: number}>} */
const counted = new Map();
let isReloadSuspended = false;

/** From now on the page sees to its own reloading. */
export const suspendReload = () => (isReloadSuspended = true);

/** @param {(frame: NewsFrame) => void} listener */
export function onNews(listener) {
  listeners.push(listener);
  for (const { frame } of counted.values()) listener(frame); // it may have come before the listener's script
}

/** @param {NewsFrame} frame @param {number} count */
function showCount(frame, count) {
  counted.set(frame.type, { frame, count });
  const total = [...counted.values()].reduce((sum, each) => sum + each.count, 0);
  for (const badge of document.querySelectorAll(".unread")) setText(badge, total ? String(total) : "");
  setTitlePart("unread", total ? `(${total}) ` : "");
}

/** @param {NewsFrame} frame */
function hear(frame) {
  if (frame.type === "refused" && !isReloadSuspended) location.reload(); // signed out, or banned
  if (frame.type === "inbox") showCount(frame, frame.unread);
  if (frame.type === "moderation") showCount(frame, frame.unseen);
  if (frame.type === "live_tables") showLiveTables(frame.tables);
  for (const listener of listeners) listener(frame);
}

/** @param {string} path */
async function stayConnected(path) {
  for (let pause = 500; ; pause = Math.min(2 * pause, 15_000)) {
    const socket = new WebSocket(location.origin.replace(/^http/, "ws") + path);
    socket.onopen = () => (pause = 250);
    socket.onmessage = ({ data }) => hear(JSON.parse(data));
    await new Promise((resolve) => (socket.onclose = resolve));
    await sleep(pause * (1 + Math.random()));
  }
}

if (document.getElementById("lists")) stayConnected("/api/news?moderation&live_tables&open_tables&friends&community");
else if (document.querySelector(".site [data-live]"))
  stayConnected("/api/news?moderation&live_tables&friends&community");
else if (document.getElementById("bell")) stayConnected("/api/news?moderation&live_tables");
