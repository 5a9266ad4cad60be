// The part of 101 in the verifier.

import { registerVerifier } from "../fairness/games.js";
import { checkDeals } from "../okey/evidence.js";
import { lessOne } from "../okey/sight.js";
import { DEAL_WORDS } from "../okey/verifier.js";
import { YUZBIR_RULES } from "./legality.js";
import { tilesIn } from "./melds.js";
import { factOf, followSight, newFelt, RACK } from "./sight.js";

/** @type {import("../okey/evidence.js").Ruleset<Felt101, Event101>} */
const YUZBIR = {
  rackSize: RACK,
  start: newFelt({}),
  follow: followSight,
  fact: factOf,
  holds(event, rack) {
    const { type } = event;
    if (type === "tile_returned" || type === "laid_off" || type === "swapped") return rack.includes(event.tile);
    if (type !== "laid") return true;
    const tiles = tilesIn(event.melds);
    return tiles.reduce(lessOne, rack).length === rack.length - tiles.length;
  },
};

registerVerifier("yuzbir", {
  checkLuck: (...parts) => checkDeals(YUZBIR, ...parts),
  rules: YUZBIR_RULES,
  words: DEAL_WORDS,
});
