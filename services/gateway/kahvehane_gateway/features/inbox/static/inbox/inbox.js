// The inbox page: what it shows has been read, and what arrives is shown.

import { call } from "../common/api.js";
import { withBase } from "../common/base-path.js";
import { byId } from "../common/dom.js";
import { onNews } from "../news/feed.js";

let unread = 0;

async function read() {
  if (!unread || document.hidden) return;
  const page = await fetch(withBase("/inbox")).then((response) => response.text());
  const fresh = new DOMParser().parseFromString(page, "text/html").getElementById("inbox");
  if (!fresh) return;
  byId("inbox").replaceWith(fresh);
  const shown = [...fresh.querySelectorAll(".new")].map((row) => Number(row.getAttribute("data-notice")));
  if (shown.length) await call("POST", "/api/me/inbox/read", { notices: shown });
}

onNews((frame) => {
  if (frame.type !== "inbox") return;
  unread = frame.unread;
  read();
});
document.addEventListener("visibilitychange", read);
