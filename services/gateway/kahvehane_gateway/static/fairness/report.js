// A verdict in words: one plain sentence first, then the evidence.

import { element } from "../common/dom.js";
import { t, tn } from "../common/words.js";

/** @param {Fault} fault @param {boolean} tiles whether the game is okey */
function faultWords(fault, tiles) {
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
    case "roll":
      return t("No: the roll of turn {n} is not the one that the seed gives.", { n: fault.n });
    case "move":
      return t("No: at turn {n} the record has a move or a score that the rules do not allow.", { n: fault.n });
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
    case "deal":
      return t("No: hand {n} was not dealt as the seed gives.", { n: fault.n });
    case "draw":
      return t("No: in hand {n} somebody had a tile that the deal did not give them.", { n: fault.n });
    case "moved":
      return t("No: at turn {n} you were shown a move that is not in the record.", { n: fault.n });
    case "shown":
      return tiles
        ? t("No: in hand {n} you were shown tiles that the seed does not give.", { n: fault.n })
        : t("No: at turn {n} you were shown dice or a position that the seed and the record do not give.", {
            n: fault.n,
          });
  }
}

/** @param {number} n @param {boolean} own @param {boolean} tiles */
function soundWords(n, own, tiles) {
  if (tiles && own)
    return tn(
      "Yes: the deal and every draw were fixed before play, and the server could not choose them.",
      "Yes: all {n} deals and every draw were fixed before play, and the server could not choose them.",
      n,
    );
  if (tiles)
    return tn(
      "Yes: the deal and every draw in this record come from its committed seed.",
      "Yes: all {n} deals and every draw in this record come from its committed seed.",
      n,
    );
  if (own)
    return tn(
      "Yes: the roll was fixed before play, and the server could not choose it.",
      "Yes: all {n} rolls were fixed before play, and the server could not choose them.",
      n,
    );
  return tn(
    "Yes: the roll in this record comes from its committed seed.",
    "Yes: all {n} rolls in this record come from its committed seed.",
    n,
  );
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

/** What a "yes" covers, and what it does not. @param {Verdict} verdict @param {boolean} tiles */
function checklist({ basis, turns }, tiles) {
  const checked = [
    tiles ? t("Every deal and draw comes from the committed seed.") : t("Every roll comes from the committed seed."),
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

/** @param {Findings["items"][number]} item @param {string[]} names */
function listed({ n, seat, text, right }, names) {
  const whose = seat === null ? "" : element("bdi", "", names[seat]);
  return element("li", right ? "" : "wrong", element("small", "", String(n)), element("b", "", text), whose);
}

/** @param {Verdict} verdict @param {TableRecord} record @param {string[]} names by seat */
export function report(verdict, record, names) {
  const { fault, basis, items } = verdict;
  const tiles = !!record?.fairness?.deals;
  const headline = element(
    "p",
    "verdict",
    fault ? faultWords(fault, tiles) : soundWords(items.length, basis === "own", tiles),
  );
  if (!fault && !items.length) headline.textContent = t("Yes: the table closed before anything was played.");
  headline.dataset.verdict = fault ? "no" : "yes";
  if (fault?.kind === "unreadable") return [headline];

  const list = element("ol", "rolls", ...items.map((item) => listed(item, names)));
  list.tabIndex = 0; // it scrolls
  list.ariaLabel = tiles ? t("The deals, by hand") : t("The rolls, by turn");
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
    element("p", "basis", basisWords(basis)),
    ...(fault ? [] : [checklist(verdict, tiles)]),
    element("p", "basis", list.ariaLabel),
    list,
    details,
  ];
}
