// What the refusals of 101 say.

import { addRefusalWords } from "../common/refusals.js";
import { t } from "../common/words.js";
import "../okey/refusals.js";

addRefusalWords({
  already_drawn: t("You have had this turn's tile."),
  does_not_fit: t("That tile does not go on that meld."),
  end_used_up: t("Each end of a run takes only two tiles in a turn."),
  keep_a_tile: t("You must keep one tile to discard."),
  mixed_opening: t("Open either with melds or with pairs."),
  must_draw: t("You put that tile back, so draw from the pile."),
  no_okey_to_swap: t("No okey there stands for that tile."),
  no_pairs_yet: t("You can lay pairs once somebody has opened by pairs."),
  not_a_meld: t("That is no set, run or pair."),
  not_opened: t("Open first."),
  nothing_taken: t("There is no tile to put back."),
  pairs_only: t("You opened by pairs, so you lay only pairs."),
  taken_tile_unused: t("The tile that you took must go on the table, or be put back."),
  too_few_pairs: t("Those are too few pairs to open."),
  too_few_points: t("Those are too few points to open."),
});
