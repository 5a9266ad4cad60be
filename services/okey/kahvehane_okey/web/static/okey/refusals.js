// What okey's own refusals say.

import { addRefusalWords } from "../common/refusals.js";
import { t } from "../common/words.js";

addRefusalWords({
  all_needed: t("All 15 tiles are in groups, but any tile that you put down breaks one. You need a group of 4 or 5."),
  already_drawn: t("You have 15 tiles. Put one down."),
  hand_unfinished: t("This hand does not finish yet: 14 tiles must all be in sets and runs, or be 7 pairs."),
  no_such_tile: t("That tile is not on your rack."),
  too_early: t("Draw a tile first."),
  too_late_to_show: t("It is too late to show the indicator's twin."),
  wrong_finishing_tile: t("Your hand finishes, but not by putting down this tile. Choose another, or none."),
});
