// A verdict in words: one plain sentence first, then the evidence.

import { element } from "../common/dom.js";
import { together } from "../common/seats.js";
import { t, tn } from "../common/words.js";
import { gameVerifiers } from "./games.js";

/** For a game that brings no words of its own. @type {LuckWords} */
const ROLL_WORDS = {
  checked: t("Every roll comes from the committed seed."),
  list: t("The rolls, by turn"),
  fixedBeforePlay: (n) =>
    tn(
      "Yes: the roll was fixed before play, and the server could not choose it.",
      "Yes: all {n} rolls were fixed before play, and the server could not choose them.",
      n,
    ),
  fromTheSeed: (n) =>
    tn(
      "Yes: the roll in this record comes from its committed seed.",
      "Yes: all {n} rolls in this record come from its committed seed.",
      n,
    ),
  faults: {
    roll: (n) => t("No: the roll of turn {n} is not the one that the seed gives.", { n }),
    shown: (n) =>
      t("No: at turn {n} you were shown dice or a position that the seed and the record do not give.", { n }),
  },
};

/** @param {Fault} fault @param {LuckWords} words */
function faultWords(fault, words) {
  switch (fault.kind) {
    case "unreadable":
      return t("No: this is not a whole record of a finished table.");
    case "table":
      return t("No: the record names another table than the one your browser stored.");
    case "commitment":
      return t("No: the record's commitment is not the one your browser stored before play.");
    case "seed":
      return t("No: the revealed seed is not the one that was committed to.");
    case "computer":
      return t("No: a computer's seat made a contribution, and it must not.");
    case "contribution":
      return t("No: your browser's contribution was not the one used for your seat.");
    case "incomplete":
      return t("No: there is not exactly one contribution for each seat.");
    case "seat":
      return t("No: your browser was shown another seat than the one it stored.");
    case "move":
      return t("No: at turn {n} the record has a move or a score that the rules do not allow.", { n: fault.n ?? 0 });
    case "cut":
      return t("No: part of the play is missing from the record.");
    case "result":
      return t("No: the moves do not lead to the result that the record states.");
    case "summary":
      return t("No: the record's heading does not agree with its own events.");
    case "unsigned":
      return t("No: the record is not signed.");
    case "key":
      return t("No: the record is signed with a key that is not among the site's.");
    case "signature":
      return t("No: the record has been changed since the site signed it.");
    case "moved":
      return t("No: at turn {n} you were shown a move that is not in the record.", { n: fault.n ?? 0 });
    default:
      return words.faults[fault.kind](fault.n ?? 0);
  }
}

/** @param {Verdict["basis"]} basis */
function basisWords(basis) {
  switch (basis) {
    case "own":
      return t(
        "Checked against the commitment that your browser stored before play, its own contribution, and all that it was shown.",
      );
    case "elsewhere":
      return t(
        "Another device contributed for your seat, so only the record was checked here. That device can check more.",
      );
    case "record":
      return t("There is nothing stored here from before play, so only the record was checked.");
  }
}

/** @param {Verdict["basis"]} basis */
function notesWords(basis) {
  if (basis === "own")
    return t("Keep a saved copy of your notes: Safari deletes them after seven days without a visit.");
  return t(
    "A player's notes are only in the browser that they used, and Safari deletes them after seven days without a visit.",
  );
}

/** What a "yes" covers, and what it does not. @param {Verdict} verdict @param {LuckWords} words */
function checklist({ basis, turns }, words) {
  const checked = [
    words.checked,
    tn("The one turn was played by the rules.", "All {n} turns were played by the rules.", turns),
    t("The moves lead to the stated result."),
    t("The site signed exactly this record."),
  ];
  const unchecked = [
    t("The clocks, and who was shown what. The command “kahvehane verify” checks the record's account of both."),
    t("Whether the site told anybody what was coming. No record can show that."),
  ];
  if (basis !== "own") unchecked.unshift(t("That the commitment was made before play."));
  /** @param {string} kind @param {string} title @param {string[]} lines */
  const part = (kind, title, lines) =>
    element("div", kind, element("b", "", title), element("ul", "", ...lines.map((line) => element("li", "", line))));
  return element(
    "div",
    "checks",
    part("checked", t("Checked"), checked),
    part("unchecked", t("Not checked"), unchecked),
  );
}

/** The result that a "yes" confirms. @param {Outcome} outcome @param {string[]} names by seat */
function confirmedResult({ reason, ranks, scores }, names) {
  const winners = names.filter((_, seat) => ranks[seat] === 1);
  const hasWinner = winners.length > 0 && winners.length < ranks.length;
  const who = hasWinner ? t("{name} won the match", { name: together(winners) }) : t("Nobody won");
  /** @type {Partial<Record<Outcome["reason"], string>>} */
  const endings = { resigned: t("It ended by resignation."), timeout: t("It ended on time.") };
  const score = scores.map((points, seat) => element("li", "", element("bdi", "", names[seat]), `: ${points}`));
  return element(
    "div",
    "confirmed",
    element("p", "", element("b", "", t("The result: {result}.", { result: who })), " ", endings[reason] ?? ""),
    element("ul", "", ...score),
  );
}

/** @param {Findings["items"][number]} item @param {string[]} names */
function listed({ n, seat, text, right }, names) {
  const whose = seat === null ? "" : element("bdi", "", names[seat] ?? String(seat + 1));
  return element("li", right ? "" : "wrong", element("small", "", String(n)), element("b", "", text), whose);
}

/** @param {Verdict} verdict @param {TableRecord} record @param {string[]} names by seat */
export function report(verdict, record, names) {
  const { fault, basis, items } = verdict;
  const words = gameVerifiers.get(record?.game)?.words ?? ROLL_WORDS;
  const sound = basis === "own" ? words.fixedBeforePlay : words.fromTheSeed;
  const headline = element("p", "verdict", fault ? faultWords(fault, words) : sound(items.length));
  if (!fault && !items.length) headline.textContent = t("Yes: the table closed before anything was played.");
  headline.dataset.verdict = fault ? "no" : "yes";
  if (fault?.kind === "unreadable") return [headline];

  const list = element("ol", "rolls", ...items.map((item) => listed(item, names)));
  list.tabIndex = 0; // it scrolls
  list.ariaLabel = words.list;
  const { table, commitment, seed, contributions } = record.fairness;
  const terms = [
    [t("Table"), table],
    [t("Commitment"), commitment],
    [t("Seed"), seed],
    ...contributions.map((each, seat) => [t("Contribution {n}", { n: seat + 1 }), each || "–"]),
  ];
  const numbers = element(
    "dl",
    "terms",
    ...terms.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]),
  );
  const details = element("details", "", element("summary", "", t("The numbers behind it")), numbers);
  return [
    headline,
    ...(!fault && record.outcome?.ranks.length ? [confirmedResult(record.outcome, names)] : []),
    element("p", "basis", `${basisWords(basis)} ${notesWords(basis)}`),
    ...(fault ? [] : [checklist(verdict, words)]),
    element("p", "basis", list.ariaLabel),
    list,
    details,
  ];
}
