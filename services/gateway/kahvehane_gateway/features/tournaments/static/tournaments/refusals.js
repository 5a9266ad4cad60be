// What the refusals about tournaments say.

import { addRefusalWords } from "../common/refusals.js";
import { t } from "../common/words.js";

/** A refusal of a list says which of its names it is about. @param {string} words */
const aboutName = (words) => (/** @type {Record<string, any>} */ facts) =>
  [facts.name && `${facts.name}:`, words].join(" ").trim();

addRefusalWords({
  already_begun: t("The tournament has begun, and has no place left for a latecomer."),
  ask_the_organiser: t("The draw has been made. Ask the organiser to add you."),
  name_entered: t(
    "The organiser has entered somebody under your name. If that is you, you are in. If not, ask them to add a surname.",
  ),
  plays_here_already: t(
    "That account plays here too. Take one of the two out first; if they are two people, respell the name.",
  ),
  bad_league: t("A league is played online, with a live clock."),
  bad_length: t("A later round cannot be shorter than an earlier one."),
  bad_score: t("Give each side a whole number of at most four digits."),
  cannot_join: t("A name can be joined to a member of the club. Outside a club, to you or a friend of yours."),
  impossible_score: ({ length }) =>
    t("A match to {length} cannot end so: it stops as soon as one side reaches {length}.", { length }),
  later_match_begun: ({ names }) =>
    t(
      "The match {names} followed from this result, and has a score or is being played. So only the score can be corrected here, and not the winner.",
      {
        names: names.join(" – "),
      },
    ),
  match_changed: t("This match has been corrected or paired again meanwhile. Reload the page to see it."),
  name_doubled: aboutName(t("Two players have this name. Add a surname or an initial to one.")),
  name_too_long: aboutName(t("That name is too long.")),
  name_unprintable: aboutName(t("That name has characters that cannot be shown.")),
  no_such_match: t("This match has been corrected or paired again meanwhile. Reload the page to see it."),
  not_correctable: t("A match that was played online cannot be corrected."),
  not_your_match: t("Only the players of this match can do that."),
  tied_score: t("A match needs a winner."),
  too_many_changes: t("This has been changed too often."),
  too_many_names: t("Too many names are kept here. Erase some old ones."),
  unclear_list: ({ line, size }) =>
    size === 1
      ? t(
          "This line is not just one name: {line}. Give each name a line of its own. From a spreadsheet, copy the headings first, or only the names.",
          {
            line,
          },
        )
      : t("This line does not hold one pair: {line}. Write it as Ayşe & Can.", { line }),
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
