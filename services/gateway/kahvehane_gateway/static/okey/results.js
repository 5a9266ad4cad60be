// How a hand or a match came out: in words, with the winning hand laid out, and the scores.

import { element } from "../common/dom.js";
import { forfeitWords } from "../common/sheets.js";
import { t } from "../common/words.js";
import { drawGroups, okeyOf } from "./tiles.js";

/** @typedef {import("../common/sitting.js").Sitting} Sitting */

/** @param {Sitting} sitting @param {Felt} felt @returns {[string, string] | null} */
export function handResult(sitting, { result, indicator, scores }) {
  if (!result || !indicator) return null;
  if (result.type === "hand_drawn") return [t("The hand is a draw"), t("Nobody finished.")];
  const title =
    result.seat === sitting.seat ? t("You finished!") : t("{name} finished", { name: sitting.nameOf(result.seat) });
  const how = [
    result.pairs ? t("By pairs.") : t("By sets and runs."),
    result.tile === okeyOf(indicator) ? t("With an okey put down!") : "",
    scores.length ? t("The others lose {n} each.", { n: result.cost }) : "",
  ];
  return [title, how.filter(Boolean).join(" ")];
}

/** @param {Sitting} sitting @param {Felt} felt @param {Outcome} outcome @returns {string[]} */
export function okeyResult(sitting, felt, { reason, ranks }) {
  if (felt.gave_up) return [t("The computer won"), forfeitWords(sitting, reason, felt.gave_up.seat)];
  if (reason !== "played") return [t("The table has closed"), ""];
  const [title, how] = handResult(sitting, felt) ?? ["", ""];
  if (!felt.scores.length) return [title, how];
  const winners = ranks.flatMap((rank, seat) => (rank === 1 ? [seat] : []));
  const names = new Intl.ListFormat(document.documentElement.lang).format(winners.map((seat) => sitting.nameOf(seat)));
  const alone = winners.length === 1 && winners[0] === sitting.seat;
  return [alone ? t("You won the match!") : t("{name} won the match", { name: names }), `${title} · ${how}`];
}

let drawnFor = "";

/** @param {Sitting} sitting @param {Felt} felt */
export function drawResult(sitting, { result, indicator, scores }) {
  const names = scores.map((_, seat) => sitting.nameOf(seat));
  const key = JSON.stringify([result, scores, names, sitting.table.round]);
  if (key === drawnFor) return;
  drawnFor = key;
  for (const holder of document.querySelectorAll(".sheet .result")) {
    holder.replaceChildren();
    if (!indicator) continue;
    if (result?.type === "finished") {
      const groups = drawGroups([...result.groups, [result.tile]], okeyOf(indicator));
      groups.at(-1)?.classList.add("put-down");
      holder.append(element("div", "laid-out", ...groups));
    }
    const standing = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
    const rows = standing.map((seat) =>
      element(
        "li",
        seat === sitting.seat ? "own" : "",
        element("bdi", "", names[seat]),
        element("b", "", String(scores[seat])),
      ),
    );
    if (rows.length) holder.append(element("ol", "standings", ...rows));
  }
}
