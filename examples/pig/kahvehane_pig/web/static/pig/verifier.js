import { registerVerifier } from "../fairness/games.js";
import { follow, start } from "./game.js";

/** @param {PigState} state @returns {Outcome | null} */
function outcome({ timed_out, scores, target, mover }) {
  if (!timed_out && Math.max(...scores) < target) return null;
  return { reason: timed_out ? "timeout" : "played", ranks: mover ? [1, 2] : [2, 1], scores, feats: [] };
}

/** @type {GameVerifier<PigState, PigEvent>} */
const verifier = {
  rules: {
    start,
    follow,
    outcome,
    allows: (state, event) => "seat" in event && event.seat === state.mover && !outcome(state),
  },
  checkLuck(_fairness, events, draw) {
    const items = events
      .filter((event) => event.type === "rolled")
      .map(({ seat, face }, n) => ({ n: n + 1, seat, text: `${face}`, right: face === draw(`roll:${n}`, [6])[0] + 1 }));
    const wrong = items.find((item) => !item.right);
    return { seats: 2, items, facts: new Map(), fault: wrong ? { kind: "roll", n: wrong.n } : null };
  },
};
registerVerifier("pig", verifier);
