// How a hand or a match of 101 came out, and the score sheet ("Yazboz").

import { byId, element } from "../common/dom.js";
import { scoreText, t } from "../common/words.js";
import { finisherWords, unfinishedWords, winnersIn, winnersWords } from "../okey/results.js";
import { PENALTY } from "./scoring.js";
import { totalsOn } from "./sight.js";

/** @typedef {import("../common/table-client.js").TableClient} TableClient */

/** @param {Penalty} penalty */
export const penaltyWords = (penalty) =>
  ({
    okey_discarded: t("discarded an okey"),
    playable_discarded: t("discarded a playable tile"),
    okey_kept: t("kept an okey"),
    put_back: t("put a tile back"),
  })[penalty];

export const fedWords = () => t("fed an opening");

/** @param {Doubling[]} doublings */
export function doublingWords(doublings) {
  const words = { okey: t("on an okey"), pairs: t("by pairs"), elden: t("in one turn") };
  return doublings.length ? `${doublings.map((each) => words[each]).join(", ")}: ×${2 ** doublings.length}` : "";
}

/** @param {Score} score */
function reasonsFor({ basis, penalties, fed = 0 }) {
  const bases = {
    finished: t("finished"),
    unopened: t("did not open"),
    melds: t("tiles left"),
    pairs: t("tiles left ×2"),
    partner_finished: t("partner finished"),
  };
  return [bases[basis], ...penaltyLines(penalties, fed)];
}

/** @param {Penalty[]} penalties @param {number} fed */
function penaltyLines(penalties, fed) {
  const lines = penalties.map((penalty) => `+${PENALTY} ${penaltyWords(penalty)}`);
  return fed ? [...lines, `+${fed} ${fedWords()}`] : lines;
}

/** @param {TableClient} client @param {Felt101} felt @returns {[string, string] | null} */
export function handResult(client, { result, sheet }) {
  if (result === "void") return [t("The hand is void"), t("All four opened by pairs. It is dealt again.")];
  const hand = result && sheet.at(-1);
  if (!hand) return null;
  if (hand.finisher === null) return [t("The pile ran out"), t("Nobody finished.")];
  const doubled = doublingWords(hand.doublings);
  return [finisherWords(client, hand.finisher), doubled && t("Finished {how}", { how: doubled })];
}

/** @param {TableClient} client @param {Felt101} felt @param {Outcome} outcome @param {Placing[]} placings */
export function matchResult(client, felt, { reason }, placings) {
  if (reason !== "played") return unfinishedWords(client, felt, reason);
  return [winnersWords(client, winnersIn(placings)), (handResult(client, felt) ?? []).filter(Boolean).join(" · ")];
}

let drawnFor = "";

/** @param {TableClient} client @param {Felt101} felt */
export function drawScores(client, felt) {
  const names = felt.counts.map((_, seat) => client.nameOf(seat));
  const key = JSON.stringify([felt.sheet, felt.result, felt.penalties, felt.fed, names, client.seat]);
  if (key === drawnFor) return;
  drawnFor = key;
  byId("yazboz-sheet").replaceChildren(drawSheet(felt, names));
  const hand = felt.result === "scored" && felt.sheet.at(-1);
  for (const holder of document.querySelectorAll(".sheet .result")) {
    holder.replaceChildren(...(hand ? [drawHand(felt, hand, names, client.seat)] : []));
  }
}

/** A line for each player, the best total first. @param {Felt101} felt @param {HandScored} hand @param {string[]} names @param {number | null} own */
function drawHand(felt, hand, names, own) {
  const totals = totalsOn(felt);
  const hasTotals = felt.options.hands > 1 || felt.options.partners;
  const seats = [...names.keys()].sort((a, b) => totals[a] - totals[b]);
  const rows = seats.map((seat) => {
    const score = hand.scores[seat];
    const who = header("row", element("bdi", "", names[seat]), element("small", "", reasonsFor(score).join(", ")));
    const numbers = hasTotals ? [score.points, totals[seat]] : [score.points];
    return element("tr", seat === own ? "own" : "", who, ...numbers.map((n) => element("td", "", scoreText(n))));
  });
  const titles = [t("This hand"), felt.options.partners ? t("Team") : t("Total")].map((title) => header("col", title));
  return element("table", "hand-scores", hasTotals ? element("tr", "titles", element("td"), ...titles) : "", ...rows);
}

/** A column for each player, and a row for each hand. @param {Felt101} felt @param {string[]} names */
function drawSheet(felt, names) {
  const cell = (/** @type {string} */ number, /** @type {string[]} */ reasons) =>
    element("td", "", element("b", "", number), ...reasons.map((reason) => element("small", "", reason)));
  const rows = felt.sheet.flatMap((hand, n) => {
    const cells = hand.scores.map((score) => cell(scoreText(score.points), reasonsFor(score)));
    const how = Object.assign(element("td", "", element("small", "", doublingWords(hand.doublings))), { colSpan: 5 });
    const scores = element("tr", "", header("row", String(n + 1)), ...cells);
    return hand.doublings.length ? [scores, element("tr", "doubled", how)] : [scores];
  });
  if (felt.indicator && !felt.result) {
    const cells = felt.penalties.map((penalties, seat) => cell("…", penaltyLines(penalties, felt.fed[seat])));
    rows.push(element("tr", "", header("row", String(felt.sheet.length + 1)), ...cells));
  }
  const players = names.map((name) => header("col", element("bdi", "", name)));
  const totals = totalsOn(felt).map((total) => cell(scoreText(total), felt.options.partners ? [t("Team")] : []));
  return element(
    "table",
    "",
    element("thead", "", element("tr", "", header("col", t("Hand")), ...players)),
    element("tbody", "", ...rows),
    element("tfoot", "", element("tr", "", header("row", "Σ"), ...totals)),
  );
}

/** @param {"row" | "col"} scope @param {(Node | string)[]} children */
const header = (scope, ...children) => Object.assign(element("th", "", ...children), { scope });
