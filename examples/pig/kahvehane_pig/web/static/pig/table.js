import { byId, inputById } from "../common/dom.js";
import { startTablePage } from "../common/table.js";
import { t } from "../common/words.js";
import { draw, follow } from "./game.js";

startTablePage(makePage);

/** @param {import("../common/table-client.js").TableClient} client @returns {GamePage<PigEvent, PigState>} */
function makePage(client) {
  /** @type {PigState} */ let state;
  /** A 1 stays on show after it has ended the turn. @type {number[]} */ let faces = [];
  for (const type of /** @type {const} */ (["roll", "hold"])) {
    byId(type).onclick = () => client.sendCommand({ type, turn: client.table.turns, step: state.faces.length });
  }
  for (const seat of [0, 1]) byId(`seat-${seat}`).querySelector(".clock")?.setAttribute("data-clock-of", `${seat}`);
  return {
    events: ["threw", "rolled", "held", "timed_out"],
    show(view) {
      state = view;
      faces = state.faces;
    },
    async applyEvent(event) {
      if (event.type === "rolled") faces = [...state.faces, event.face];
      state = follow(state, event);
    },
    render() {
      draw(state, [client.nameOf(0), client.nameOf(1)], faces);
      inputById("roll").disabled = client.table.turn?.seat !== client.seat;
      inputById("hold").disabled = inputById("roll").disabled || !state.faces.length;
    },
    fact: () => null,
    roundResult: () => null,
    tableResult: ({ ranks, scores }) => [
      t("{name} won", { name: client.nameOf(ranks.indexOf(1)) }),
      "",
      scores.join(" – "),
    ],
  };
}
