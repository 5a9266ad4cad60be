// A situation on the board.

import { cubeOf } from "../cube.js";
import { diceOf } from "../rules.js";

/** @param {Situation} situation @param {number} near @returns {import("../board.js").Scene} */
export function sceneAt(situation, near, isDoubled = false) {
  const { sides, mover, dice } = situation;
  return {
    sides,
    near,
    thrown: dice && { dice: diceOf(dice), unused: diceOf(dice), seat: mover },
    cube: cubeOf({ ...situation, choice: isDoubled ? "doubled" : null }),
    last: null,
    sources: [],
    landings: [],
    numberedFor: dice ? mover : near,
  };
}
