// A page about people. Its `data-live` part is fetched again after each action, and whenever there is news.

import { copyText } from "../common/dom.js";
import { keepFresh } from "../news/refreshing.js";
import { wireActions } from "./actions.js";

const live = document.querySelector("[data-live]");

/** @param {string} page the server's own rendering, in which people's text is already escaped */
const livePartOf = (page) => new DOMParser().parseFromString(page, "text/html").querySelector("[data-live]")?.innerHTML;

function wire() {
  wireActions(refresh);
  for (const holder of document.querySelectorAll(".link-to-copy")) {
    const [link, button] = /** @type {[HTMLInputElement, HTMLElement]} */ ([...holder.children]);
    link.value = new URL(link.value, location.origin).href;
    link.onfocus = () => link.select();
    button.onclick = () => copyText(link.value).then(() => (button.textContent = button.dataset.done ?? ""));
  }
}

const refresh = live ? keepFresh(live, location.href, wire, livePartOf) : () => {};
wire();
