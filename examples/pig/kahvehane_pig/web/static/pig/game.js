// The twin of `evolve` in rules.py, and the drawing that the table and the replay share.

import { byId, setText } from "../common/dom.js";

/** @typedef {{target: number, scores: number[], mover: number, faces: number[], timed_out?: boolean}} State */

/** @param {Table["setup"]} setup @returns {State} */
export const start = ({ options }) => ({ target: options.target, scores: [0, 0], mover: 0, faces: [] });

/** @param {State} state @param {TableEvent} event @returns {State} */
export function follow(state, { type, seat, face }) {
  const passed = { ...state, mover: 1 - seat, faces: [] };
  const kept = state.faces.reduce((sum, each) => sum + each, state.scores[seat]);
  if (type === "rolled") return face === 1 ? passed : { ...state, faces: [...state.faces, face] };
  if (type === "held") return { ...passed, scores: state.scores.with(seat, kept) };
  return type === "timed_out" ? { ...state, timed_out: true } : state;
}

/** @param {State} state @param {string[]} names @param {number[]} faces */
export function draw({ scores }, names, faces) {
  for (const seat of [0, 1]) {
    setText(byId(`name-${seat}`), names[seat]);
    setText(byId(`score-${seat}`), String(scores[seat]));
  }
  setText(byId("faces"), faces.map((face) => "⚀⚁⚂⚃⚄⚅"[face - 1]).join(""));
}
