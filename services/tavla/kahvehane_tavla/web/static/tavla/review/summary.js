// The verdict, and each player's luck, play and mistakes.

import { byId, element, setText } from "../../common/dom.js";
import { t } from "../../common/words.js";
import { seenBy } from "../match.js";
import { cubeActionName, written } from "../notation.js";
import { decimal, gain, percent, sizeName, stake } from "./figures.js";

/** From the rolls, because in a review that an earlier release stored, a seat's `luck` is not their sum.
 * @param {ReviewedTurn[]} turns @param {number} seat */
const luckOf = (turns, seat) => turns.reduce((sum, turn) => sum + (turn.seat === seat ? turn.luck : 0), 0);

/** @param {Review} review @param {string[]} names @param {number} length */
export function drawVerdict({ winner, decided_by, shares, turns }, names, length) {
  if (!shares) {
    setText(byId("verdict"), t("Match review"));
    if (length) setText(byId("verdict-detail"), t("This is only a part of a match, so nothing has decided it."));
    return;
  }
  const headline = {
    luck: t("The dice decided this one"),
    skill: t("The better play won"),
    both: t("Good play, and better dice"),
    forfeit: shares.timeout > shares.resignations ? t("The clock decided this one") : t("Resignation decided this one"),
  }[decided_by];
  setText(byId("verdict"), headline);
  setText(byId("verdict-detail"), t("{name} won. This is how their chances rose from even:", { name: names[winner] }));

  // In whole points, so that what is shown adds up. Each roll's luck is an estimate, which leaves a remainder.
  const [play, resignations, timeout] = [shares.play, shares.resignations, shares.timeout].map((each) =>
    Math.round(100 * each),
  );
  const luck = Math.round(100 * luckOf(turns, winner)) - Math.round(100 * luckOf(turns, 1 - winner));
  const remainder = 50 - luck - play - resignations - timeout;
  /** @param {string} name @param {string} figure */
  const term = (name, figure) => element("div", "", element("dt", "", name), element("dd", "", figure));
  byId("shares").replaceChildren(
    term(t("at the start"), percent(0.5)),
    term(t("the dice"), gain(luck / 100)),
    term(t("the play"), gain(play / 100)),
    resignations ? term(t("resignations"), gain(resignations / 100)) : "",
    timeout ? term(t("the clock"), gain(timeout / 100)) : "",
    remainder ? term(t("unexplained"), gain(remainder / 100)) : "",
    term(t("at the end"), `= ${percent(1)}`),
  );
}

/** @param {Review} review @param {number} seat
 * @param {{length: number, go: (n: number) => void, practice: string}} page */
export function drawSeat({ seats, turns }, seat, { length, go, practice }) {
  const part = (/** @type {string} */ name) => /** @type {Element} */ (byId(`seat-${seat}`).querySelector(name));
  const { cost, mean_loss, doubles, doubles_expected } = seats[seat];
  setText(part(".luck"), stake(luckOf(turns, seat), length));
  setText(part(".cost"), length ? percent(cost) : decimal(cost));
  setText(part(".pr"), decimal(500 * mean_loss));
  setText(part(".doubles"), String(doubles));
  setText(part(".expected"), decimal(doubles_expected));
  const mistakes = [...turns.entries()].filter(([, turn]) => turn.seat === seat && turn.size);
  const rows = mistakes
    .sort(([, a], [, b]) => b.loss - a.loss)
    .map(([n, turn]) => {
      const button = element(
        "button",
        "",
        element("span", `size ${turn.size}`, turn.size ? sizeName(turn.size) : ""),
        element("span", "play", ...whatWasDone(turn)),
        element("span", "", stake(-turn.cost, length, 1)),
      );
      button.dataset.turn = String(n);
      button.onclick = () => {
        go(n);
        for (const id of ["turn", "room"]) byId(id).scrollIntoView({ block: "nearest" }); // the board, if not all fits
      };
      return element("li", "", button);
    });
  part(".again").toggleAttribute("hidden", !rows.length);
  part(".again a").setAttribute("href", practice);
  part(".mistakes").append(...(rows.length ? rows : [element("li", "small", t("No mistakes worth the name."))]));
}

/** @param {ReviewedTurn} turn */
function whatWasDone({ sides, seat, dice, moves, cube_decision: cube }) {
  return cube
    ? [element("b", "", cubeActionName(cube.chosen))]
    : [element("b", "", dice.join("-")), ` ${written(moves, seenBy(sides, seat))}`];
}
