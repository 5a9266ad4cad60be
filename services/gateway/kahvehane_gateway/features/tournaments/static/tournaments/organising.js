// The form for a new tournament.

import { call, onSubmit, randomHex } from "../common/api.js";
import { withBase } from "../common/base-path.js";
import { followChosenGame, optionsIn } from "../common/game-options.js";
import "./refusals.js";

const HALF_AN_HOUR = 30 * 60_000;
const NUMBERS = ["rounds", "round_days", "lives", "group_size", "semi_final_length", "final_length"];
const form = /** @type {HTMLFormElement | null} */ (document.getElementById("organise"));

/** The first full half hour that leaves time to enter, as a `datetime-local` value. */
function suggestedStart() {
  const start = new Date(Math.ceil(Date.now() / HALF_AN_HOUR + 0.5) * HALF_AN_HOUR);
  return new Date(start.getTime() - 60_000 * start.getTimezoneOffset()).toISOString().slice(0, 16);
}

const field = (/** @type {HTMLFormElement} */ form, /** @type {string} */ name) =>
  /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** The chosen game's part of the form. @param {HTMLFormElement} form */
const partOfGame = (form) =>
  /** @type {HTMLElement} */ (form.querySelector(`[data-for-game="${field(form, "game").value}"]`));

const hasTwoSeats = (/** @type {HTMLFormElement} */ form) => partOfGame(form).dataset.seats === "2";

/** At tables of four, a second chance is a Swiss. @param {HTMLFormElement} form */
function fillInKind(form) {
  if (!hasTwoSeats(form) && form.querySelector("[data-two-seats] [name=kind]:checked"))
    field(form, "kind").value = "swiss";
  const plan = JSON.parse(form.querySelector("[name=kind]:checked")?.getAttribute("data-plan") ?? "{}");
  field(form, "format").value = plan.format;
  if (!hasTwoSeats(form) && form.querySelector("[data-two-seats] [name=format]:checked"))
    field(form, "format").value = "swiss";
  field(form, "on_boards").checked = !!plan.on_boards;
  field(form, "round_days").value = plan.round_days ?? "";
}

/** What is hidden is disabled too, and so is not sent. @param {HTMLFormElement} form */
function showWhatApplies(form) {
  const parts = form.querySelectorAll("[data-formats], [data-two-seats], [data-online]");
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (parts)) {
    const { formats, twoSeats, online } = part.dataset;
    part.hidden =
      (formats !== undefined && !formats.split(" ").includes(field(form, "format").value)) ||
      (twoSeats !== undefined && !hasTwoSeats(form)) ||
      (online !== undefined && field(form, "on_boards").checked);
    for (const each of part.querySelectorAll("input, select")) each.toggleAttribute("disabled", part.hidden);
  }
}

/** Offer the game's lengths that are above the chosen one. @param {HTMLFormElement} form */
function offerLongerFinals(form) {
  const { forGame, length } = partOfGame(form).dataset;
  const name = `${forGame}.${length}`;
  const offered = /** @type {NodeListOf<HTMLInputElement>} */ (
    form.querySelectorAll(`input[name="${name}"], [name="${name}"] option`)
  );
  const longer = [...offered].map(({ value }) => value).filter((each) => +each > +field(form, name).value);
  for (const select of form.querySelectorAll("select")) {
    if (!select.name.endsWith("final_length")) continue;
    const chosen = select.value;
    select.replaceChildren(select.options[0], ...longer.map((each) => new Option(each, each, false, each === chosen)));
  }
}

/** @param {HTMLFormElement} form */
function follow(form) {
  showWhatApplies(form);
  offerLongerFinals(form);
}

/** A game marks the choices that cannot decide a tournament's match. @param {HTMLFormElement} form */
function dropUnsuitableChoices(form) {
  for (const choice of form.querySelectorAll("[data-not-in-tournaments]")) {
    const others = choice.parentElement;
    choice.remove();
    if (!others?.querySelector(":checked")) others?.querySelector("input")?.setAttribute("checked", "");
  }
}

if (form) {
  dropUnsuitableChoices(form);
  followChosenGame(form);
  follow(form);
  addEventListener("pageshow", () => follow(form));
  form.addEventListener("change", ({ target }) => {
    const { name } = /** @type {HTMLInputElement} */ (target);
    if (name === "kind" || (name === "game" && !hasTwoSeats(form))) fillInKind(form);
    follow(form);
  });
  form.addEventListener(
    "invalid",
    ({ target }) => /** @type {Element} */ (target).closest("details")?.setAttribute("open", ""),
    true,
  );
  field(form, "start").value ||= suggestedStart();
  onSubmit(form, async () => {
    const fields = Object.fromEntries(new FormData(form));
    const { game } = fields;
    const made = await call("POST", "/api/tournaments", {
      id: randomHex(12),
      name: fields.name,
      game,
      options: optionsIn(form, `${game}.`),
      format: fields.format,
      third_place: !!fields.third_place,
      on_boards: !!fields.on_boards,
      seeding: fields.seeding || null,
      ...Object.fromEntries(NUMBERS.map((name) => [name, Number(fields[name]) || undefined])),
      starts_at: new Date(String(fields.start)).getTime(),
      max_players: Number(fields.limit),
      listed: !!fields.listed,
      friendly: !!fields.friendly,
      club: fields.club ?? null,
    });
    location.assign(withBase(`/tournaments/${made.id}`));
  });
}
