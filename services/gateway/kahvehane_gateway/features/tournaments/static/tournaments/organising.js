// The form for a new tournament.

import { call, onSubmit, randomHex } from "../common/api.js";
import { withBase } from "../common/base-path.js";
import { followChosenGame, optionsIn } from "../common/game-options.js";
import "./refusals.js";

const HALF_AN_HOUR = 30 * 60_000;
const form = /** @type {HTMLFormElement | null} */ (document.getElementById("organise"));

/** The first full half hour that leaves time to enter, as a `datetime-local` value. */
function suggestedStart() {
  const start = new Date(Math.ceil(Date.now() / HALF_AN_HOUR + 0.5) * HALF_AN_HOUR);
  return new Date(start.getTime() - 60_000 * start.getTimezoneOffset()).toISOString().slice(0, 16);
}

/** Each game's part of the form shows the options of the format that is chosen there. @param {HTMLFormElement} form */
function showOptionsOfFormat(form) {
  for (const option of form.querySelectorAll("[data-formats]")) {
    const chosen = option.parentElement?.querySelector("[name^=format-]:checked")?.getAttribute("value") ?? "";
    option.toggleAttribute("hidden", !option.getAttribute("data-formats")?.split(" ").includes(chosen));
  }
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
  showOptionsOfFormat(form);
  form.addEventListener("change", () => showOptionsOfFormat(form));
  /** @type {HTMLInputElement} */ (form.elements.namedItem("start")).value ||= suggestedStart();
  onSubmit(form, async () => {
    const fields = Object.fromEntries(new FormData(form));
    const { game } = fields;
    const made = await call("POST", "/api/tournaments", {
      id: randomHex(12),
      name: fields.name,
      game,
      options: optionsIn(form, `${game}.`),
      format: fields[`format-${game}`],
      third_place: !!fields[`third-place-${game}`],
      rounds: Number(fields[`rounds-${game}`]) || null,
      lives: Number(fields[`lives-${game}`]) || undefined,
      group_size: Number(fields[`group_size-${game}`]) || undefined,
      starts_at: new Date(String(fields.start)).getTime(),
      max_players: Number(fields.limit),
      listed: !!fields.listed,
      friendly: !!fields.friendly,
      club: fields.club ?? null,
    });
    location.assign(withBase(`/tournaments/${made.id}`));
  });
}
