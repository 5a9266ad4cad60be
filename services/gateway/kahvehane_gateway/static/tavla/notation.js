// A play in writing, as its player numbers the points: "24/18 13/9".

import { t } from "../common/words.js";
import { BAR, landing, OFF } from "./rules.js";

/** @param {number} point */
const spot = (point) => (point === BAR ? t("bar") : point === OFF ? t("off") : point);

/** @param {Move[]} moves */
export const written = (moves) => moves.map((move) => `${spot(move[0])}/${spot(landing(move))}`).join(", ");
