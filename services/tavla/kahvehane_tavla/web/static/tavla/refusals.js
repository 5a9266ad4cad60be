// What tavla's own refusals say.

import { addRefusalWords } from "../common/refusals.js";
import { t } from "../common/words.js";

addRefusalWords({
  analysis_closed: t("Analysis is closed while you are playing a rated match."),
  cannot_double: t("You cannot double now."),
  checker_behind: t("A checker further back must move first."),
  die_wasted: t("Every die that can be played must be."),
  double_open: t("The double must be answered first."),
  larger_die: t("Only one die can be played, so it must be the larger."),
  must_enter: t("Your hit checker must enter first."),
  no_checker: t("You have no checker there."),
  no_double: t("Nobody has doubled."),
  no_such_die: t("That die has been used."),
  not_all_home: t("Bring every checker home before bearing off."),
  offer_needless: t("Resigning would cost you no more than that offer."),
  offer_open: t("An offer is already waiting for its answer."),
  point_closed: t("That point is closed."),
  too_many_offers: t("You cannot offer again in this game."),
  too_many_imports: t("You cannot keep any more matches. Delete one first."),
  too_many_reviews: t("Your other matches are still being reviewed. Try again when they are done."),
});
