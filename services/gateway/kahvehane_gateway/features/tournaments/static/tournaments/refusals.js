// What the refusals about tournaments say.

import { addRefusalWords } from "../common/refusals.js";
import { t } from "../common/words.js";

addRefusalWords({
  already_begun: t("The tournament has begun."),
  already_decided: t("That match has its result."),
  already_entered: t("You have entered already."),
  bad_format: t("That format does not suit this game."),
  bad_player_limit: t("This format does not take that many players. Leave the number empty for its most."),
  bad_start: t("The start must lie ahead, by at most a year."),
  not_organiser: t("Only its organiser can do that."),
  organiser_plays: t("An organiser who plays cannot do that."),
  partner_needed: t("Name your partner."),
  removed: t("The organiser has removed you from this tournament."),
  too_few_players: t("It needs four players who are ready."),
  too_many_entries: t("You have entered and withdrawn too often."),
  too_many_tournaments: t("You organise too many tournaments already."),
  tournament_full: t("This tournament is full."),
  tournament_over: t("This tournament is over."),
});
