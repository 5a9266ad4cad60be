// A page about people. Its `data-live` part is fetched again after each action, and whenever there is news.

import { copyText } from "./dom.js";
import { localiseTimes } from "./times.js";
import { keepFresh, livePartOf } from "../news/refreshing.js";
import { wireActions } from "./actions.js";

const live = document.querySelector("[data-live]");

/** Fired on the document after the live part has been replaced. */
export const REFRESHED = "refreshed";

function wire() {
  wireActions(refresh);
  document.dispatchEvent(new Event(REFRESHED));
  for (const holder of document.querySelectorAll(".link-to-copy")) {
    const [link, button] = /** @type {[HTMLInputElement, HTMLElement]} */ ([...holder.children]);
    link.value = new URL(link.value, location.origin).href;
    link.onfocus = () => link.select();
    button.onclick = () => copyText(link.value).then(() => (button.textContent = button.dataset.done ?? ""));
  }
}

export const refresh = live ? keepFresh(live, location.href, wire, livePartOf) : () => {};
wire();
localiseTimes();
