// What a seat is called, on every page.

import { t } from "./words.js";

/** @param {Table["setup"]} setup */
export const levelName = ({ level = "medium" }) => ({ easy: t("easy"), medium: t("medium"), hard: t("hard") })[level];

/** @param {Table["setup"]} setup @param {number} seat */
export const computerName = (setup, seat) =>
  setup.seats > 2 ? t("Computer {n}", { n: seat }) : t("Computer · {level}", { level: levelName(setup) });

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
