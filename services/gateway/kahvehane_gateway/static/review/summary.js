// The verdict, and each player's luck, play and mistakes.

import { byId, element, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { written } from "../tavla/notation.js";
import { decimal, gain, percent, sizeName } from "./figures.js";

/** @param {Review} review @param {string[]} names */
export function drawVerdict({ winner, decided_by, seats }, names) {
  const [won, lost] = [seats[winner], seats[1 - winner]];
  const name = names[winner];
  const headline = {
    luck: t("The dice decided this one"),
    skill: t("The better play won"),
    both: t("Good play, and better dice"),
    forfeit: t("The match ended before it was decided"),
  }[decided_by];
  const [luck, skill] = [won.luck - lost.luck, lost.cost - won.cost];
  const words = t("{name} won. The dice added {luck} to their chances, and the difference in play {skill}.", {
    name,
    luck: gain(luck),
    skill: gain(skill),
  });
  setText(byId("verdict"), headline);
  setText(byId("verdict-detail"), words);
}

/** @param {Review} review @param {number} seat @param {(n: number) => void} go */
export function drawSeat({ seats, turns }, seat, go) {
  const part = (/** @type {string} */ name) => /** @type {Element} */ (byId(`seat-${seat}`).querySelector(name));
  const { luck, cost, doubles, doubles_expected } = seats[seat];
  setText(part(".luck"), gain(luck));
  setText(part(".cost"), percent(cost));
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
        element("span", "play", element("b", "", turn.dice.join("-")), ` ${written(turn.moves)}`),
        element("span", "", gain(-turn.cost, 1)),
      );
      button.dataset.turn = String(n);
      button.onclick = () => {
        go(n);
        for (const id of ["turn", "room"]) byId(id).scrollIntoView({ block: "nearest" }); // the board, if not all fits
      };
      return element("li", "", button);
    });
  part(".mistakes").append(...(rows.length ? rows : [element("li", "small", t("No mistakes worth the name."))]));
}
