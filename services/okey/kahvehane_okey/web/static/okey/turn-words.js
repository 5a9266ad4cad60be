// What a player did, in words that follow their name.

import { t } from "../common/words.js";
import { isDoubledByColour } from "./sight.js";
import { nameOfTile } from "./tiles.js";

/** @param {Tile} tile */
export const plainName = (tile) => (tile === "f" ? t("false joker") : nameOfTile(tile));

/** For the events that both rulesets have. @param {TileEvent} event @param {number | null} viewpoint */
export function turnWords(event, viewpoint) {
  const tile = "tile" in event ? plainName(event.tile) : "";
  switch (event.type) {
    case "received":
      return viewpoint === null || viewpoint === event.seat ? t("drew {tile}", { tile }) : t("drew a tile");
    case "took":
      return t("took {tile}", { tile });
    case "discarded":
      return event.automatic
        ? t("ran out of time, and {tile} was discarded", { tile })
        : t("discarded {tile}", { tile });
    case "gave_up":
      return event.reason === "timeout" ? t("ran out of time") : t("gave up");
    default:
      return "";
  }
}

/** Empty unless renkli doubles the hand. @param {Felt} felt */
export const colourWords = (felt) => (isDoubledByColour(felt) ? t("Double for the indicator's colour.") : "");

/** Of a finish in a scored match of classic okey. @param {boolean} partners @param {number} n */
export const costWords = (partners, n) =>
  partners ? t("The other team loses {n}.", { n }) : t("The others lose {n} each.", { n });
