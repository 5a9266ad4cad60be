// A verdict in words: one plain sentence first, then the evidence.

import { element } from "../common/dom.js";
import { t, tn } from "../common/words.js";
import { sameDice } from "./verify.js";

/** @param {Fault} fault */
function faultWords(fault) {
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
      return t("No: a computer's seat contributed to the dice, and it must not.");
    case "contribution":
      return t("No: your browser's contribution was not the one used for your seat.");
    case "incomplete":
      return t("No: the dice were not made from exactly one contribution for each seat.");
    case "roll":
      return t("No: roll {n} in the record is not the one that the seed gives.", { n: fault.roll + 1 });
    case "shown":
      return t("No: roll {n}, as you were shown it, is not the one that the seed gives.", { n: fault.roll + 1 });
  }
}

/** @param {Verdict["basis"]} basis */
function basisWords(basis) {
  switch (basis) {
    case "own":
      return t(
        "Checked against the commitment that your browser stored before play, its own contribution, and every roll that it was shown.",
      );
    case "elsewhere":
      return t(
        "Another device contributed for your seat, so only the record was checked here. That device can check more.",
      );
    case "record":
      return t("There is nothing stored here from before play, so only the record was checked.");
  }
}

/** @param {Verdict} verdict @param {TableRecord} record */
export function report({ fault, basis, rolls }, record) {
  const sound =
    basis === "own"
      ? tn(
          "Yes: the roll was fixed before play, and the server could not choose it.",
          "Yes: all {n} rolls were fixed before play, and the server could not choose them.",
          rolls.length,
        )
      : tn(
          "Yes: the roll in this record comes from its committed seed.",
          "Yes: all {n} rolls in this record come from its committed seed.",
          rolls.length,
        );
  const headline = element("p", "verdict", fault ? faultWords(fault) : sound);
  headline.dataset.verdict = fault ? "no" : "yes";
  if (fault?.kind === "unreadable") return [headline];

  const list = element("ol", "rolls");
  for (const { recorded, derived } of rolls) {
    const right = sameDice(recorded, derived);
    list.append(element("li", right ? "" : "wrong", recorded.join("-") + (right ? "" : ` ≠ ${derived.join("-")}`)));
  }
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
  const details = element("details", "", element("summary", "", t("The numbers behind the dice")), numbers);
  return [headline, element("p", "basis", basisWords(basis)), list, details];
}
