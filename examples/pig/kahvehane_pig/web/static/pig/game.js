// The twin of `evolve` in rules.py, and the drawing that the table and the replay share.

import { byId, setText } from "../common/dom.js";

/** @param {Table["setup"]} setup @returns {PigState} */
export function start({ options }) {
  const target = Number(options.target);
  return { target, scores: [0, 0], mover: 0, faces: [], rolls: 0, is_rolling: false, timed_out: false };
}

/** @param {PigState} state @param {PigEvent} event @returns {PigState} */
export function follow(state, event) {
  if (event.type === "timed_out") return { ...state, timed_out: true };
  if (event.type !== "rolled" && event.type !== "held") return state;
  const passed = { ...state, mover: 1 - event.seat, faces: [] };
  if (event.type === "rolled") return event.face === 1 ? passed : { ...state, faces: [...state.faces, event.face] };
  const kept = state.faces.reduce((sum, each) => sum + each, state.scores[event.seat]);
  return { ...passed, scores: state.scores.with(event.seat, kept) };
}

/** @param {PigState} state @param {string[]} names @param {number[]} faces */
export function draw({ scores }, names, faces) {
  for (const seat of [0, 1]) {
    setText(byId(`name-${seat}`), names[seat]);
    setText(byId(`score-${seat}`), String(scores[seat]));
  }
  setText(byId("faces"), faces.map((face) => "⚀⚁⚂⚃⚄⚅"[face - 1]).join(""));
}
