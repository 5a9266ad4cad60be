// How a hand or a match came out: in words, with the winning hand laid out, and the scores.

import { element } from "../common/dom.js";
import { together } from "../common/seats.js";
import { forfeitWords } from "../common/sheets.js";
import { scoreText, t } from "../common/words.js";
import { drawGroups, okeyOf } from "./tiles.js";

/** @typedef {import("../common/table-client.js").TableClient} TableClient */

/** @param {TableClient} client @param {Felt} felt @returns {[string, string] | null} */
export function handResult(client, { result, indicator, scores }) {
  if (!result || !indicator) return null;
  if (result.type === "hand_drawn") return [t("The hand is a draw"), t("Nobody finished.")];
  const name = client.nameOf(result.seat);
  let title = result.seat === client.seat ? t("You finished!") : t("{name} finished", { name });
  if (client.table.seats[result.seat].absent) title = t("The computer finished for {name}", { name });
  const how = [
    result.pairs ? t("By pairs.") : t("By sets and runs."),
    result.tile === okeyOf(indicator) ? t("With an okey put down!") : "",
    scores.length ? t("The others lose {n} each.", { n: result.cost }) : "",
  ];
  return [title, how.filter(Boolean).join(" ")];
}

/** @param {TableClient} client @param {Felt} felt @param {Outcome} outcome @param {Placing[]} placings @returns {string[]} */
export function okeyResult(client, felt, { reason }, placings) {
  if (felt.gave_up) return [t("The computer won"), forfeitWords(client, reason, felt.gave_up.seat)];
  if (reason !== "played") return [t("The table has closed"), ""];
  const [title, how] = handResult(client, felt) ?? ["", ""];
  const winners = placings.flatMap(({ verdict }, seat) => (verdict === "won" ? [seat] : []));
  const finisher = felt.result?.type === "finished" ? [felt.result.seat] : [];
  if (!felt.scores.length && `${winners}` === `${finisher}`) return [title, how];
  return [winnersWords(client, winners), `${title} · ${how}`];
}

/** @param {TableClient} client @param {number[]} winners */
function winnersWords(client, winners) {
  if (!winners.length) return t("Nobody won");
  if (winners.length === 1 && winners[0] === client.seat) return t("You won the match!");
  return t("{name} won the match", { name: together(winners.map((seat) => client.nameOf(seat))) });
}

let drawnFor = "";

/** @param {TableClient} client @param {Felt} felt */
export function drawResult(client, { result, indicator, scores }) {
  const names = scores.map((_, seat) => client.nameOf(seat));
  const key = JSON.stringify([result, scores, names, client.table.round, client.placings]);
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
    const rankOf = (/** @type {number} */ seat) => client.placings?.[seat].rank ?? 0;
    const standing = [...scores.keys()].sort((a, b) => rankOf(a) - rankOf(b) || scores[b] - scores[a]);
    const rows = standing.map((seat) =>
      element(
        "li",
        seat === client.seat ? "own" : "",
        element("bdi", "", names[seat]),
        element("b", "", scoreText(scores[seat])),
      ),
    );
    if (rows.length) holder.append(element("ol", "standings", ...rows));
  }
}
