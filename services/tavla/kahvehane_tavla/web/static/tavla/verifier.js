// Tavla's part in the verifier.

import { registerVerifier } from "../fairness/games.js";
import { checkRolls } from "./evidence.js";
import { TAVLA_RULES } from "./legality.js";

registerVerifier("tavla", { checkLuck: checkRolls, rules: TAVLA_RULES });
