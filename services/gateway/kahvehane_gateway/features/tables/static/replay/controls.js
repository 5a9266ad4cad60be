// The controls of a replay: step, scrub, autoplay, keys, the list of turns, and the turn in the address.

import { showInAddress } from "../common/address.js";
import { call } from "../common/api.js";
import { byId, copyText, element, inputById, setText } from "../common/dom.js";
import { sleep } from "../common/timing.js";
import { Refused } from "../common/refusals.js";
import { t } from "../common/words.js";
import { describeResult, describeStep } from "./captions.js";

const AUTOPLAY_EVERY = 1300;

/** @type {{table: string, near: number, names: string[], placings: Placing[]}} */
export const page = JSON.parse(byId("page").textContent ?? "");

/** It says what is wrong, and tries again until it has it. @returns {Promise<any>} */
export async function fetchRecord(path = `/api/tables/${page.table}/record`) {
  const slow = setTimeout(() => setText(byId("now"), t("The record is not coming. Trying again…")), 3000);
  for (;;) {
    try {
      return await call("GET", path);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      setText(byId("now"), `${t("The record could not be loaded.")} ${error.message}`);
    } finally {
      clearTimeout(slow);
    }
    await sleep(3000);
  }
}

/** @param {number} milliseconds */
function took(milliseconds) {
  const [amount, unit] =
    milliseconds < 100_000 ? [1000, "second"] : milliseconds < 6_000_000 ? [60_000, "minute"] : [3_600_000, "hour"];
  const format = { style: /** @type {const} */ ("unit"), unit, maximumFractionDigits: 1 };
  return (milliseconds / amount).toLocaleString(document.documentElement.lang, format);
}

/** @template S @template {AnyEvent} E */
export class ReplayControls {
  #at = 0;
  #timer = 0;
  /** @type {HTMLElement[]} */ #rows = [];
  #steps;
  #view;

  /** @param {Step<S, E>[]} steps @param {ReplayView<S, E>} view */
  constructor(steps, view) {
    this.#steps = steps;
    this.#view = view;
    const last = steps.length - 1;
    const viewpoint = inputById("viewpoint");
    if (view.wholeView) viewpoint.append(new Option(view.wholeView, ""));
    viewpoint.append(...page.names.map((name, seat) => new Option(t("As {name} saw it", { name }), String(seat))));
    if (!view.wholeView) viewpoint.value = String(page.near);
    viewpoint.onchange = () => (this.#list(), this.#go(this.#at));

    Object.assign(inputById("scrub"), { max: last, oninput: () => this.#choose(inputById("scrub").valueAsNumber) });
    byId("first").onclick = () => this.#choose(0);
    byId("earlier").onclick = () => this.#choose(this.#at - 1);
    byId("later").onclick = () => this.#choose(this.#at + 1);
    byId("last").onclick = () => this.#choose(last);
    byId("play").onclick = () => this.#play(!this.#timer);
    byId("permalink").onclick = () => this.#copyLink();
    addEventListener("keydown", (event) => this.#press(event));
    const addressed = () => this.#choose(parseInt(location.hash.slice(1)) || 0);
    addEventListener("hashchange", addressed);
    this.#list();
    addressed();
  }

  get #viewpoint() {
    const { value } = inputById("viewpoint");
    return value ? Number(value) : null;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || target === byId("viewpoint")) return;
    if (document.querySelector("dialog[open]")) return;
    const to = { ArrowLeft: this.#at - 1, ArrowRight: this.#at + 1, Home: 0, End: Infinity }[key];
    if (to !== undefined) this.#choose(to);
    else if (key === " " && !(target instanceof HTMLButtonElement)) this.#play(!this.#timer);
    else return;
    event.preventDefault();
  }

  /** @param {boolean} playing */
  #play(playing) {
    clearInterval(this.#timer);
    this.#timer = playing ? setInterval(() => this.#go(this.#at + 1), AUTOPLAY_EVERY) : 0;
    byId("play").ariaPressed = String(playing);
    if (playing) this.#go((this.#at + 1) % this.#steps.length);
  }

  /** @param {number} n */
  #choose(n) {
    this.#play(false);
    this.#go(n);
  }

  /** @param {number} n */
  #go(n) {
    const from = this.#at;
    const last = this.#steps.length - 1;
    const at = (this.#at = Math.max(0, Math.min(last, n)));
    const step = this.#steps[at];
    if (at === last) this.#play(false);
    this.#view.draw(at, this.#viewpoint, Math.abs(at - from) === 1);
    const [name, words] = this.#tell(step);
    if (!at) words.append(t("begins"));
    byId("now").replaceChildren(element("small", "", `${at} / ${last}`), name, words);
    inputById("scrub").value = String(at);
    this.#rows[from]?.removeAttribute("aria-current");
    this.#rows[at]?.setAttribute("aria-current", "step");
    const list = byId("turns"); // not scrollIntoView, which on a phone would take the board out of sight
    list.scrollTop = (this.#rows[at]?.offsetTop ?? 0) - list.clientHeight / 2;
    Object.assign(byId("permalink"), { href: `#${at}`, textContent: t("Copy a link to this turn") });
    showInAddress(at);
  }

  async #copyLink() {
    await copyText(new URL(`#${this.#at}`, location.href).href);
    setText(byId("permalink"), t("The link is copied."));
  }

  /** @param {Step<S, E>} step */
  #tell(step) {
    return describeStep(step, this.#view, page.names, this.#viewpoint);
  }

  #list() {
    this.#rows = [];
    const items = this.#steps.slice(1).flatMap((step, earlier) => {
      const n = earlier + 1;
      const { round } = step.table;
      const [name, words] = this.#tell(step);
      const what = element("span", "", name, " ", words);
      const row = (this.#rows[n] = element(
        "button",
        "",
        element("small", "", String(n)),
        what,
        element("time", "", step.used === null ? "" : took(step.used)),
      ));
      row.onclick = () => this.#choose(n);
      row.tabIndex = -1; // the arrow keys do this, and hundreds of stops would bury the links
      const begins = n === 1 || round !== this.#steps[earlier].table.round;
      return [...(begins ? [element("li", "round", this.#view.roundName(round))] : []), element("li", "", row)];
    });
    const result =
      this.#view.result ?? describeResult(this.#steps[this.#steps.length - 1].table, page.placings, page.names);
    byId("turns").replaceChildren(...items, element("li", "round", result));
  }
}
