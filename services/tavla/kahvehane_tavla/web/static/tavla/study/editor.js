// Setting up a position: checkers by taps on the board, and the rest by the form beside it.

import { byId, inputById } from "../../common/dom.js";
import { BAR, borneOff, OFF, START } from "../rules.js";

const form = /** @type {HTMLFormElement} */ (byId("setup"));
export const EMPTY = Array(BAR).fill(0);

/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** After a tap on one of `near`'s points. @param {Side[]} sides @param {number} near @param {number} point */
function tapped(sides, near, point) {
  const place = (/** @type {number} */ seat) => (seat === near || point === BAR ? point : BAR - point) - 1;
  const changed = (/** @type {number} */ seat, /** @type {number} */ by) =>
    sides.with(seat, sides[seat].with(place(seat), sides[seat][place(seat)] + by));
  const holders = [near, 1 - near].filter((seat) => sides[seat][place(seat)]);
  const tool = field("tool").value;
  if (tool === "remove") return holders.length ? changed(holders[0], -1) : sides;
  const seat = Number(tool);
  if (point !== BAR && holders.includes(1 - seat)) return changed(1 - seat, -1);
  return borneOff(sides[seat]) ? changed(seat, 1) : null;
}

/** @param {Side[]} sides @returns {Situation} */
function readForm(sides) {
  const number = (/** @type {string} */ name) => Math.max(0, Math.trunc(Number(field(name).value)) || 0);
  const length = number("length");
  const score = [number("score-0"), number("score-1")];
  const cube = field("ruleset").value === "backgammon" ? number("cube") : undefined;
  return {
    sides,
    mover: number("mover"),
    dice: field("dice").value ? [...field("dice").value].map(Number) : null,
    length,
    score,
    cube,
    owner: cube && field("owner").value ? number("owner") : null,
    crawford: !!cube && field("crawford").checked && score.includes(length - 1),
    jacoby: !!cube && !length && field("jacoby").checked,
    beavers: !!cube && !length && field("beavers").checked,
  };
}

/** @param {Situation} situation */
export function fillForm({ mover, dice, length, score, cube, owner, crawford, jacoby, beavers }) {
  const values = {
    ruleset: cube ? "backgammon" : "tavla",
    mover,
    dice: dice?.toSorted((a, b) => b - a).join("") ?? "",
    length,
    "score-0": score[0],
    "score-1": score[1],
    cube: cube ?? 1,
    owner: owner ?? "",
  };
  for (const [name, value] of Object.entries(values)) field(name).value = String(value);
  field("crawford").checked = !!crawford;
  field("crawford").disabled = !score.includes(length - 1);
  for (const name of ["score-0", "score-1"]) field(name).disabled = !length;
  field("jacoby").checked = !!jacoby;
  field("beavers").checked = !!beavers;
  byId("cube-fields").hidden = !cube;
  byId("money-fields").hidden = !cube || !!length;
}

/**
 * @param {import("../board.js").Board} board @param {() => {situation: Situation, near: number}} current
 * @param {(situation: Situation) => void} change
 */
export function setUpEditor(board, current, change) {
  board.points.forEach((button, point) => {
    button.onclick = () => {
      const { situation, near } = current();
      const sides = point === OFF ? situation.sides : tapped(situation.sides, near, point);
      byId("all-placed").hidden = !!sides;
      if (sides) change({ ...situation, sides });
    };
  });
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = ({ target }) => {
    if (/** @type {HTMLInputElement} */ (target).name !== "tool") change(readForm(current().situation.sides));
  };
  inputById("start").onclick = () => change({ ...current().situation, sides: [START, START] });
  inputById("clear").onclick = () => change({ ...current().situation, sides: [EMPTY, EMPTY] });
}
