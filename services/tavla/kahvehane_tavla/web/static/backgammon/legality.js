// Which events the cube allows, besides tavla's rules. The twin of the referee's `decide`.

import { TAVLA_RULES } from "../tavla/legality.js";
import { multipleLost } from "../tavla/rules.js";
import { awaitsAnswer, awaitsChoice, BACKGAMMON } from "./match.js";

/** @typedef {Match & {dropper?: number}} Followed `dropper` has passed, and is yet to lose the game */

/** @type {Rules<Followed, EventAt<"backgammon">>} */
export const BACKGAMMON_RULES = {
  start: (setup) => BACKGAMMON.start(Number(setup.options.length)),
  outcome: TAVLA_RULES.outcome,

  follow(match, event) {
    return { ...BACKGAMMON.follow(match, event), dropper: event.type === "double_dropped" ? event.seat : undefined };
  },

  allows(match, event, table) {
    const { type } = event;
    const seat = "seat" in event ? event.seat : null;
    if (match.dropper !== undefined) {
      return type === "game_won" && seat === match.mover && event.points === match.cube && event.how === "dropped";
    }
    if (awaitsAnswer(match)) {
      const answers = seat === 1 - Number(match.mover);
      if (type === "forfeited") return event.reason === "resigned" || (answers && event.reason === "timeout");
      return answers && (type === "double_taken" || type === "double_dropped");
    }
    const chooses = awaitsChoice(match) && seat === match.mover && match.sides.every((side) => side.some(Boolean));
    if (type === "roll_chosen") return chooses;
    if (type === "doubled") return chooses && event.value === 2 * Number(match.cube);
    if (type === "rolled" && awaitsChoice(match)) return false;
    if (type === "resignation_offered") {
      const isLower = [1, 2].includes(event.multiple) && event.multiple < multipleLost(match.sides[event.seat] ?? []);
      if (!isLower) return false;
    }
    return TAVLA_RULES.allows(match, event, table);
  },
};
