import { byId, inputById } from "../common/dom.js";
import { sitDown } from "../common/table.js";
import { t } from "../common/words.js";
import { draw, follow } from "./game.js";

sitDown((sitting) => {
  /** @type {import("./game.js").State} */ let state;
  /** A 1 stays on show after it has ended the turn. @type {number[]} */ let faces = [];
  for (const type of ["roll", "hold"]) {
    byId(type).onclick = () => sitting.order({ type, turn: sitting.table.turns, step: state.faces.length });
  }
  for (const seat of [0, 1]) byId(`seat-${seat}`).querySelector(".clock")?.setAttribute("data-clock-of", `${seat}`);
  return {
    events: ["threw", "rolled", "held", "timed_out"],
    show(view) {
      state = view;
      faces = state.faces;
    },
    async happen(event) {
      if (event.type === "rolled") faces = [...state.faces, event.face];
      state = follow(state, event);
    },
    render() {
      draw(state, [sitting.nameOf(0), sitting.nameOf(1)], faces);
      inputById("roll").disabled = sitting.table.turn?.seat !== sitting.seat;
      inputById("hold").disabled = inputById("roll").disabled || !state.faces.length;
    },
    fact: () => null,
    roundResult: () => null,
    tableResult: ({ ranks, scores }) => [
      t("{name} won", { name: sitting.nameOf(ranks.indexOf(1)) }),
      "",
      scores.join(" – "),
    ],
  };
});
