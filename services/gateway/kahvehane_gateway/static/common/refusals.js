// The server refuses with a code. This puts it into words.

import { t } from "./words.js";

export class Refused extends Error {
  /** @param {string} code */
  constructor(code) {
    super(wordsFor(code));
    this.code = code;
  }
}

/** @param {string} code */
export function wordsFor(code) {
  /** @type {Record<string, string>} */
  const words = {
    already_begun: t("The match has already begun."),
    already_drawn: t("You have 15 tiles. Put one down."),
    hand_unfinished: t("This hand does not finish yet: 14 tiles must all be in sets and runs, or be 7 pairs."),
    no_such_tile: t("That tile is not on your rack."),
    too_early: t("Draw a tile first."),
    too_late_to_show: t("It is too late to show the indicator's twin."),
    wrong_finishing_tile: t("Your hand finishes, but not by putting down this tile. Choose another, or none."),
    bad_origin: t("This page was opened at an address that the site does not expect."),
    checker_behind: t("A checker further back must move first."),
    die_wasted: t("Every die that can be played must be."),
    larger_die: t("Only one die can be played, so it must be the larger."),
    must_enter: t("Your hit checker must enter first."),
    name_empty: t("A name needs a letter or a digit."),
    name_too_long: t("That name is too long."),
    name_unprintable: t("A name cannot hold invisible characters."),
    no_checker: t("You have no checker there."),
    no_computer: t("The computer cannot play or review tavla on this site just now."),
    no_review: t("No move was played at this table, so there is nothing to review."),
    not_ended: t("This table has not ended yet."),
    no_opponent: t("This table never filled, so it has no rematch."),
    no_session: t("Your session has ended. Please reload the page."),
    no_such_die: t("That die has been used."),
    no_such_table: t("There is no such table."),
    not_all_home: t("Bring every checker home before bearing off."),
    not_invited: t("The seats at this table are kept for other players."),
    not_seated: t("You are not playing at this table."),
    not_your_turn: t("It is not your turn."),
    offer_needless: t("You have borne off a checker, so resigning costs only 1 point."),
    offer_open: t("An offer is already waiting for its answer."),
    point_closed: t("That point is closed."),
    rate_limited: t("Too many tries. Wait a moment."),
    stale: t("The table had moved on. It is up to date now."),
    table_ended: t("This table has ended."),
    table_full: t("Somebody else took the last seat."),
    too_many_offers: t("You cannot offer again in this game."),
    too_many_tables: t("You have too many tables waiting. Close one first."),
    unavailable: t("The coffeehouse cannot be reached just now. Please try again."),
  };
  return words[code] ?? t("That did not work ({code}).", { code });
}
