// An analysis as a table: the best plays, or the cube's choices, with the chances.

import { element } from "../../common/dom.js";
import { t } from "../../common/words.js";
import { written } from "../notation.js";
import { equity, percent } from "../review/figures.js";

/** @param {string[]} headings @param {(Node | string)[][]} rows */
function table(headings, rows) {
  const head = element("tr", "", ...headings.map((each) => element("th", "", each)));
  const body = rows.map((cells) => element("tr", "", ...cells.map((each) => element("td", "", each))));
  return element("table", "results", element("thead", "", head), element("tbody", "", ...body));
}

/** @param {Endings} chances */
const odds = ({ win, mars, marsed }) => [win, mars, marsed].map((each) => percent(each, 1));

const oddsHeadings = () => [t("Win"), t("Mars"), t("Marsed")];

/** @param {NonNullable<Analysis["cube"]>} cube */
export function cubeVerdict({ double, take, no_double, beaver }) {
  if (beaver) return double ? t("Double, beaver") : t("No double, beaver");
  if (double) return take ? t("Double, take") : t("Double, pass");
  return no_double > 1 ? t("Too good to double") : t("No double");
}

/**
 * @param {Analysis} analysis @param {(moves: Move[], isBest: boolean) => void} show a play on the board
 * @param {Position} [from] the position before the play
 */
export function resultsOf({ plays, cube, chances }, show, from) {
  if (plays.length) return [playsTable(plays, show, from)];
  const endings = table(oddsHeadings(), [odds(chances)]);
  if (!cube) return [endings];
  const choices = [
    [t("No double"), equity(cube.no_double)],
    [cube.beaver ? t("Double, beaver") : t("Double, take"), equity(cube.double_taken)],
    [t("Double, pass"), equity(1)],
  ];
  return [element("p", "verdict", cubeVerdict(cube)), table([t("Cube"), t("Equity")], choices), endings];
}

/** @param {Analysis["plays"]} plays @param {(moves: Move[], isBest: boolean) => void} show @param {Position} [from] */
function playsTable(plays, show, from) {
  const buttons = plays.map(({ moves }, n) => {
    const button = element("button", "", written(moves, from) || t("cannot move"));
    button.onclick = () => {
      for (const each of buttons) each.ariaPressed = String(each === button);
      show(moves, n === 0);
    };
    button.ariaPressed = String(n === 0);
    return button;
  });
  const rows = plays.map((play, n) => [buttons[n], ...odds(play.chances), equityCell(play)]);
  return table([t("Play"), ...oddsHeadings(), t("Equity")], rows);
}

/** Under a play's own equity stands how far it is behind the best. @param {Analysis["plays"][number]} play */
function equityCell(play) {
  const behind = play.loss ? element("small", "", `(${equity(-play.loss)})`) : "";
  return element("span", "", equity(play.equity), behind);
}
