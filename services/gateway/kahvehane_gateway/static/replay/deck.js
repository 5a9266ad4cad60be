// The controls of a replay: step, scrub, autoplay, keys, the list of turns, and the turn in the address.

import { call } from "../common/api.js";
import { byId, element, inputById, setText } from "../common/dom.js";
import { Refused } from "../common/refusals.js";
import { t } from "../common/words.js";

const AUTOPLAY_EVERY = 1300;

/** @type {{table: string, near: number, names: string[]}} */
export const page = JSON.parse(byId("page").textContent ?? "");

export const fetchRecord = () =>
  call("GET", `/api/tables/${page.table}/record`).catch((error) => {
    if (error instanceof Refused) setText(byId("now"), error.message);
    throw error;
  });

/** @param {number} milliseconds */
function took(milliseconds) {
  const [amount, unit] =
    milliseconds < 100_000 ? [1000, "second"] : milliseconds < 6_000_000 ? [60_000, "minute"] : [3_600_000, "hour"];
  const format = { style: /** @type {const} */ ("unit"), unit, maximumFractionDigits: 1 };
  return (milliseconds / amount).toLocaleString(document.documentElement.lang, format);
}

/** @template S */
export class Deck {
  #at = 0;
  #timer = 0;
  /** @type {HTMLElement[]} */ #rows = [];
  #steps;
  #projector;
  #outcome;

  /** @param {Step<S>[]} steps @param {Projector<S>} projector @param {Outcome} outcome */
  constructor(steps, projector, outcome) {
    this.#steps = steps;
    this.#projector = projector;
    this.#outcome = outcome;
    const [last, viewpoint] = [steps.length - 1, inputById("viewpoint")];
    if (projector.seesAll) viewpoint.append(new Option(t("All four racks"), ""));
    viewpoint.append(...page.names.map((name, seat) => new Option(t("As {name} saw it", { name }), String(seat))));
    if (!projector.seesAll) viewpoint.value = String(page.near);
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
    const [from, last] = [this.#at, this.#steps.length - 1];
    const at = (this.#at = Math.max(0, Math.min(last, n)));
    const step = this.#steps[at];
    if (at === last) this.#play(false);
    this.#projector.draw(at, this.#viewpoint, Math.abs(at - from) === 1);
    const words = at ? this.#projector.words(step, this.#viewpoint) : t("begins");
    byId("now").replaceChildren(
      element("small", "", `${at} / ${last}`),
      element("bdi", "", page.names[step.seat]),
      element("span", "", words),
    );
    inputById("scrub").value = String(at);
    this.#rows[from]?.removeAttribute("aria-current");
    this.#rows[at]?.setAttribute("aria-current", "step");
    const list = byId("turns"); // not scrollIntoView, which on a phone would take the board out of sight
    list.scrollTop = (this.#rows[at]?.offsetTop ?? 0) - list.clientHeight / 2;
    Object.assign(byId("permalink"), { href: `#${at}`, textContent: t("Copy a link to this turn") });
    this.#address();
  }

  #addressing = 0;

  /** Browsers refuse a page that does this a hundred times in a few seconds, as a scrub would. */
  #address() {
    clearTimeout(this.#addressing);
    this.#addressing = setTimeout(() => history.replaceState(null, "", `#${this.#at}`), 150);
  }

  async #copyLink() {
    if (!isSecureContext) return; // the address bar has it
    await navigator.clipboard.writeText(new URL(`#${this.#at}`, location.href).href);
    setText(byId("permalink"), t("The link is copied."));
  }

  #list() {
    this.#rows = [];
    const items = this.#steps.slice(1).flatMap((step, earlier) => {
      const [n, { round }] = [earlier + 1, step.table];
      const what = element(
        "span",
        "",
        element("bdi", "", page.names[step.seat]),
        " ",
        this.#projector.words(step, this.#viewpoint),
      );
      const row = (this.#rows[n] = element(
        "button",
        "",
        element("small", "", String(n)),
        what,
        element("time", "", took(step.used)),
      ));
      row.onclick = () => this.#choose(n);
      row.tabIndex = -1; // the arrow keys do this, and hundreds of stops would bury the links
      const begins = n === 1 || round !== this.#steps[earlier].table.round;
      return [...(begins ? [element("li", "round", this.#projector.roundName(round))] : []), element("li", "", row)];
    });
    const { ranks } = this.#outcome;
    const winners = page.names.filter((_, seat) => ranks[seat] === 1);
    const result =
      winners.length === ranks.length
        ? t("The hand is a draw")
        : t("{name} won the match", { name: winners.join(", ") });
    byId("turns").replaceChildren(...items, element("li", "round", result));
  }
}
