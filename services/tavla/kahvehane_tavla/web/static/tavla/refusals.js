// What tavla's own refusals say.

import { addRefusalWords } from "../common/refusals.js";
import { t } from "../common/words.js";

addRefusalWords({
  checker_behind: t("A checker further back must move first."),
  die_wasted: t("Every die that can be played must be."),
  larger_die: t("Only one die can be played, so it must be the larger."),
  must_enter: t("Your hit checker must enter first."),
  no_checker: t("You have no checker there."),
  no_such_die: t("That die has been used."),
  not_all_home: t("Bring every checker home before bearing off."),
  offer_needless: t("You have borne off a checker, so resigning costs only 1 point."),
  offer_open: t("An offer is already waiting for its answer."),
  point_closed: t("That point is closed."),
  too_many_offers: t("You cannot offer again in this game."),
});
