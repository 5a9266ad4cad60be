// A table move, in words that follow the player's name.

import { t } from "../common/words.js";
import { plainName } from "../okey/turn-words.js";
import { meldWords, openingWords } from "./felt.js";
import { okeyOn, openingOf } from "./sight.js";

/** Empty for any other event. @param {Event101} event @param {Felt101} before */
export function tableMoveWords(event, before) {
  const okey = okeyOn(before);
  const tile = "tile" in event ? plainName(event.tile) : "";
  switch (event.type) {
    case "tile_returned":
      return t("put back {tile}", { tile });
    case "laid":
      if (!before.openings[event.seat])
        return t("opened with {size}", { size: openingWords(openingOf(event.melds, okey)) });
      return t("laid {melds}", { melds: event.melds.map((meld) => meldWords(meld, okey)).join("; ") });
    case "laid_off":
      return t("laid off {tile}", { tile });
    case "swapped":
      return t("swapped {tile} for an okey", { tile });
    default:
      return "";
  }
}
