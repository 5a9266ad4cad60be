// How a hand or a match came out: in words, with the winning hand laid out, and the scores.

import { element } from "../common/dom.js";
import { together } from "../common/seats.js";
import { forfeitWords } from "../common/sheets.js";
import { scoreText, t } from "../common/words.js";
import { drawGroups, okeyOf } from "./tiles.js";
import { colourWords, costWords } from "./turn-words.js";

/** @typedef {import("../common/table-client.js").TableClient} TableClient */

/** @param {TableClient} client @param {Felt} felt @returns {[string, string] | null} */
export function handResult(client, felt) {
  const { result, indicator, scores, partners } = felt;
  if (!result || !indicator) return null;
  if (result.type === "hand_drawn") return [t("The hand is a draw"), t("Nobody finished.")];
  const how = [
    result.pairs ? t("By pairs.") : t("By sets and runs."),
    result.tile === okeyOf(indicator) ? t("With an okey put down!") : "",
    colourWords(felt),
    scores.length ? costWords(partners, result.cost) : "",
  ];
  return [finisherWords(client, result.seat), how.filter(Boolean).join(" ")];
}

/** @param {TableClient} client @param {number} seat */
export function finisherWords(client, seat) {
  const name = client.nameOf(seat);
  if (client.table.seats[seat].absent) return t("The computer finished for {name}", { name });
  return seat === client.seat ? t("You finished!") : t("{name} finished", { name });
}

/** @param {TableClient} client @param {Felt} felt @param {Outcome} outcome @param {Placing[]} placings @returns {string[]} */
export function okeyResult(client, felt, { reason }, placings) {
  if (reason !== "played") return unfinishedWords(client, felt, reason);
  const [title, how] = handResult(client, felt) ?? ["", ""];
  const winners = winnersIn(placings);
  const finisher = felt.result?.type === "finished" ? [felt.result.seat] : [];
  if (!felt.scores.length && `${winners}` === `${finisher}`) return [title, how];
  return [winnersWords(client, winners), `${title} · ${how}`];
}

/** @param {TableClient} client @param {OpenFelt} felt @param {Outcome["reason"]} reason */
export function unfinishedWords(client, { gave_up }, reason) {
  return gave_up
    ? [t("The computer won"), forfeitWords(client, reason, gave_up.seat)]
    : [t("The table has closed"), ""];
}

/** @param {Placing[]} placings */
export const winnersIn = (placings) => placings.flatMap(({ verdict }, seat) => (verdict === "won" ? [seat] : []));

/** @param {TableClient} client @param {number[]} winners */
export function winnersWords(client, winners) {
  if (!winners.length) return t("Nobody won");
  if (winners.length === 1 && winners[0] === client.seat) return t("You won the match!");
  if (client.table.setup.teams?.length && winners.includes(client.seat ?? -1)) return t("Your team won the match!");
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
