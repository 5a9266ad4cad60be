// The server refuses with a code. This puts it into words.

import { t } from "./words.js";

export class Refused extends Error {
  /** An earlier try of the same request went unanswered, and may have taken effect. */
  wasRepeated = false;

  /** @param {string} code @param {number} [until] when a mute or a ban ends @param {Record<string, any>} [facts] */
  constructor(code, until, facts = {}) {
    const time = new Date(until ?? 0).toLocaleString(document.documentElement.lang, {
      dateStyle: "long",
      timeStyle: "short",
    });
    const ending = until && t("It ends on {time}.", { time });
    const why =
      ["muted", "banned"].includes(code) && facts.reason && t("The reason: {reason}", { reason: facts.reason });
    super([wordsFor(code, facts), ending, why].filter(Boolean).join(" "));
    this.facts = facts;
    this.code = code;
  }
}

/** @typedef {Record<string, string | ((facts: Record<string, any>) => string)>} Words */

/** @type {Words} */
const gameWords = {};

/** For the codes of the page's game. @param {Words} words */
export const addRefusalWords = (words) => Object.assign(gameWords, words);

/** @param {string} code @param {Record<string, any>} [facts] */
export function wordsFor(code, facts = {}) {
  /** @type {Record<string, string>} */
  const words = {
    admins_only: t("Only the club's admins can do that."),
    already_annulled: t("This match has been annulled already."),
    already_begun: t("The match has already begun."),
    already_registered: t("You are registered already. Please reload the page."),
    bad_options: t("These options do not go together here."),
    bad_origin: t("This page was opened at an address that the site does not expect."),
    bad_season_days: t("A season ends after it begins, and lasts two years at most."),
    bad_season_points: t("No place can earn more points than a better one."),
    banned: t("A moderator has banned this account."),
    blocked: t("One of you has blocked the other."),
    busy: t("The coffeehouse is very crowded just now. Please try again."),
    club_name_taken: t("Another club has that name."),
    club_full: t("This club is full."),
    has_tables: t("Finish or close your tables first."),
    internal: t("Something went wrong on our side. Nothing was changed."),
    invitation_needed: t("This site is by invitation. Sign in, or ask a moderator for a link."),
    invitation_revoked: t("This invitation link is no longer valid. Ask for a new one."),
    last_admin: t("Make another member an admin first."),
    members_only: t("This is for the club's members only."),
    moderators_only: t("This is for moderators."),
    muted: t("A moderator has muted you."),
    name_confusable: t("A name cannot mix Latin letters with look-alikes from another alphabet."),
    name_empty: t("A name needs a letter or a digit."),
    name_reserved: t("That name is kept for the site's own use. Please choose another."),
    name_taken: t("A registered player has that name, or one that looks like it. Choose another, or sign in."),
    name_too_long: t("That name is too long."),
    name_unprintable: t("A name cannot hold invisible characters."),
    only_way_in: t("This account has no other way to sign in."),
    passwords_off: t("This site has no passwords of its own any more. Please reload the page."),
    recovery_link_spent: t("This link has been used, or its day is over. Ask for a new one."),
    sign_in_again: t("Please reload the page, and sign in again first."),
    no_admin: t("This club takes no members just now."),
    no_bots: t("A bot can play only with those who ask for it."),
    no_challenges: t("That player takes no challenges from you."),
    no_computer: t("The computer cannot play or review this game on this site just now."),
    no_opponent: t("There is nobody to play with."),
    no_review: t("No move was played at this table, so there is nothing to review."),
    no_rival: t("Write the name of the player whom you challenge."),
    no_session: t("Your session has ended. Please reload the page."),
    no_such_club: t("There is no such club."),
    no_such_player: t("No registered player has that name."),
    no_such_report: t("Tick an open report. If one has just been added to, read it again."),
    no_such_room: t("There is no such room, or its link has been changed."),
    no_such_table: t("There is no such table."),
    not_ended: t("This table has not ended yet."),
    not_host: t("The host is at the table, so they will start it."),
    not_invited: t("The seats at this table are kept for other players."),
    not_registered: t("This is for registered players."),
    not_seated: t("You are not playing at this table."),
    not_your_turn: t("It is not your turn."),
    operator_only: t("Only the operator can act on a moderator."),
    owner_only: t("Only the room's owner can do that."),
    password_too_short: t("That password is too short."),
    place_taken: t("Somebody else has that seat."),
    player_banned: t("That player is banned."),
    push_failed: t("The browser could not reach its push service."),
    push_forbidden: t("The browser does not allow this site to notify you. Change that in its settings."),
    rate_limited: t("Too many tries. Wait a moment."),
    review_failed: t("This match could not be reviewed. You can try again tomorrow."),
    room_full: t("This room is full."),
    seek_replaced: t("You are looking for a game in another tab."),
    stale: t("The table had moved on. It is up to date now."),
    table_ended: t("This table has ended."),
    table_full: t("Somebody else took the last seat."),
    text_empty: t("Write something first."),
    text_too_long: t("That is too long."),
    text_unprintable: t("It cannot hold control characters."),
    too_many_blocks: t("You cannot block any more players."),
    too_many_clubs: t("You cannot be in any more clubs."),
    too_many_friends: t("You cannot have any more friends and requests."),
    too_many_guesses: t("Too many wrong tries. Try again in a quarter of an hour."),
    too_many_invitations: t("There are too many invitations. Revoke one first."),
    too_many_leaves: t("You have left this table too often to hand your seat over again."),
    too_many_new_tables: t("You have opened too many tables in the last hour. Play at one of them, or wait a while."),
    too_many_place_changes: t("You have changed places too often at this table. Keep the one that you have."),
    too_many_reports: t("Your earlier reports are still waiting for a moderator."),
    too_many_rooms: t("You cannot be in any more rooms. Leave one first."),
    too_many_tables: t("You have too many tables waiting. Close one first."),
    too_many_tokens: t("You have too many tokens. Revoke one first."),
    too_slow: t("Your connection is too slow just now. Please try again."),
    too_many_seasons: t("The club has too many seasons. Delete an old one."),
    tournament_table: t("A tournament's table cannot be closed or played again."),
    unavailable: t("The coffeehouse cannot be reached just now. Please try again."),
    unknown_push_service: t("This site does not send to your browser's push service."),
    wrong_password: document.getElementById("sign-in")
      ? t("The name or the password is wrong.")
      : t("The password is wrong."),
    wrong_recovery_code: t("The name or the recovery code is wrong."),
    yourself: t("That is you."),
  };
  const found = gameWords[code] ?? words[code] ?? t("That did not work ({code}).", { code });
  return typeof found === "string" ? found : found(facts);
}
