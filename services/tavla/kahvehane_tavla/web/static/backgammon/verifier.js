// Modern tavla's part in the verifier.

import { registerVerifier } from "../fairness/games.js";
import { checkRolls } from "../tavla/evidence.js";
import { BACKGAMMON_RULES } from "./legality.js";

registerVerifier("backgammon", { checkLuck: checkRolls, rules: BACKGAMMON_RULES });
