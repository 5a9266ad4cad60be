// What a seat is called, on every page.

import { element } from "./dom.js";
import { t } from "./words.js";

/** @param {Table["setup"]} setup */
const levelName = ({ level = "medium" }) => ({ easy: t("easy"), medium: t("medium"), hard: t("hard") })[level];

/** The computers are named after a coffeehouse's pots and cups. @param {Table["setup"]} setup @param {number} seat */
export function computerName({ seats, level = "medium" }, seat) {
  if (seats > 2) return ["Semaver", "Fincan", "Cezve", "Demlik"][seat % 4];
  return { easy: "Fincan", medium: "Cezve", hard: "Semaver" }[level];
}

/**
 * What is written at a seat: a name, and under it whether this is a computer or a guest.
 * @param {Pick<import("./table-client.js").TableClient, "table" | "nameOf" | "isGuest">} client @param {number} seat
 */
export function nameplate(client, seat) {
  const { seats, setup } = client.table;
  if (seats[seat]?.computer) return { name: computerName(setup, seat), label: t("computer"), level: levelName(setup) };
  return { name: client.nameOf(seat), label: client.isGuest(seat) ? t("guest") : "", level: "" };
}

/** The level is an element of its own, which a narrow seat hides. @param {HTMLElement} place @param {string} label @param {string} level */
export function setLabel(place, label, level) {
  const rest = level && ` · ${level}`;
  if (place.textContent !== label + rest) place.replaceChildren(label, element("span", "level", rest));
}

/** "A, B and C". @param {string[]} names */
export const together = (names) => new Intl.ListFormat(document.documentElement.lang).format(names);

/** Why the ranking is not that of the scores, if it is not. @param {Table} table @param {(seat: number) => string} nameOf */
export function absenceWords({ seats, outcome, setup }, nameOf) {
  const absent = seats.flatMap((seat, n) => (seat.absent ? [nameOf(n)] : []));
  if (!absent.length || new Set(outcome?.ranks).size < 2) return "";
  if (setup.teams?.length)
    return t("{names} left the table. A team that somebody has left loses to a whole one.", {
      names: together(absent),
    });
  return t("{names} left the table, and so came last whatever the score.", { names: together(absent) });
}

/** A bot account is labelled wherever it is named. @param {{name: string, bot?: boolean}} player */
export const labelledName = ({ name, bot }) => (bot && name ? `BOT ${name}` : name);
