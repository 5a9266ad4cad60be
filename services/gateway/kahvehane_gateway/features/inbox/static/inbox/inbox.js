// The inbox page: what it shows has been read, and what arrives is shown.

import { call } from "../common/api.js";
import { byId } from "../common/dom.js";
import { onNews } from "../news/feed.js";

let unread = 0;
let unseen = 0;

async function read() {
  if (!(unread || unseen) || document.hidden) return;
  const page = await fetch("/inbox").then((response) => response.text());
  const fresh = new DOMParser().parseFromString(page, "text/html").getElementById("inbox");
  if (!fresh) return;
  byId("inbox").replaceWith(fresh);
  await call("POST", "/api/me/inbox/read", {});
  const latest = document.getElementById("acts-on-me")?.dataset.latest;
  if (latest) await call("POST", "/api/me/moderation/seen", { number: Number(latest) });
}

onNews((frame) => {
  if (frame.type === "inbox") unread = frame.unread;
  if (frame.type === "moderation") unseen = frame.unseen;
  read();
});
document.addEventListener("visibilitychange", read);
