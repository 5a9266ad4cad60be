"""Every column of the database: whether a player's download shows it, and what their erasure does to it."""

from typing import NamedTuple


class Rows(NamedTuple):
    """The rows of a table that are about a player. Each list of columns is one string."""

    whose: str
    """A condition, in which `me` is the player."""
    shown: dict[str, str] = {}  # noqa: RUF012
    """Each column that the download has, with its path there."""
    withheld: str = ""
    kept: str = ""
    """What an erasure leaves. The other columns are emptied, and with none kept the rows are deleted."""


def under(path, columns, **renamed):
    return {column: f"{path}.{renamed.get(column, column)}" for column in columns.split()}


PERSONAL = {
    # The log names the id for good. A ban outlasts its account, so that the next one can be recognised.
    "lobby.players": Rows(
        "id = me",
        under(
            "account",
            "id name created_at registered_at appear_offline challenges_from avatar bot_since is_moderator",
            bot_since="bot",
            is_moderator="moderator",
        )
        | {"muted_until": "moderation.until", "banned_until": "moderation.until"}
        | {"mute_reason": "moderation.reason", "ban_reason": "moderation.reason"},
        withheld="name_key skeleton former_skeletons password_hash recovery_hash confirmed_hash has_played "
        "erased_at erasure_finished",
        kept="id created_at registered_at bot_since muted_until banned_until has_played erased_at "
        "erasure_finished",
    ),
    "lobby.sessions": Rows(
        "player = me",
        under("account.sessions", "label created_at used_at", created_at="since"),
        withheld="player token_hash confirmed_at",
    ),
    "lobby.identities": Rows("player = me", under("account.identities", "issuer subject"), withheld="player"),
    "lobby.restricted_identities": Rows("player = me", withheld="hash player", kept="hash player"),
    "lobby.recovery_links": Rows("player = me", withheld="player secret_hash at moderator"),
    "lobby.addresses": Rows(
        "player = me", {"hash": "account.address_hashes"}, withheld="player at key_fingerprint"
    ),
    "lobby.blocks": Rows("me IN (player, blocked)", {"blocked": "account.blocked"}, withheld="player"),
    "lobby.friend_requests": Rows(
        "player = me", {"friend": "account.friends_and_requests"}, withheld="player at"
    ),
    "lobby.club_members": Rows("player = me", under("account.clubs", "club role since"), withheld="player"),
    "lobby.club_expulsions": Rows(
        "player = me", {"club": "account.expelled_from"}, withheld="player club_name"
    ),
    "lobby.seeks": Rows(
        "player = me",
        under("account.searches", "game options rating with_bots since"),
        withheld="player request replaced seen_at table_id party meanwhile",
    ),
    "lobby.lookouts": Rows("player = me", under("account.lookouts", "game at"), withheld="player"),
    "lobby.room_members": Rows(
        "player = me",
        under("account.rooms", "room since table_id seated_at", table_id="table"),
        withheld="player",
    ),
    "lobby.socket_events": Rows(
        "player = me",
        under("account.latest_connections", "table_id at kind code delay_ms", table_id="table"),
        withheld="player socket gateway",
    ),
    # They are evidence about somebody else, and are pruned after `report_days`.
    "lobby.reports": Rows(
        "reporter = me",
        under(
            "account.reports",
            "accused reason at table_id closed_at reply",
            accused="player",
            table_id="table",
        ),
        withheld="number reporter lines closed_by",
        kept="number at reporter accused table_id reason lines closed_at closed_by reply",
    ),
    "lobby.acts": Rows(
        "player = me",
        under(
            "moderation",
            "number at measure reason until table_id old_name club tournament room",
            table_id="table",
        ),
        withheld="request moderator player finished",
        kept="number request at moderator player measure reason until table_id club tournament room finished",
    ),
    "lobby.act_notices": Rows("player = me", under("moderation", "act", act="number"), withheld="player"),
    # A used-up invitation stays until it expires, so that a late copy of its request cannot make it again.
    "lobby.invitations": Rows(
        "moderator = me",
        under("account.site_invitations", "label uses used expires_at"),
        withheld="code moderator",
        kept="code moderator uses used expires_at",
    ),
    "lobby.tournaments": Rows(
        "organiser = me AND club IS NULL",
        under("account.organised_tournaments", "id name"),
        withheld="organiser club hidden television television_by is_closing told",
        kept="id organiser hidden is_closing told",
    ),
    "lobby.named_players": Rows(
        "account = me", under("account.joined_names", "id name"), withheld="owner name_key account"
    ),
    "lobby.announcements": Rows(
        "author = me", under("account.announcements", "club text at"), withheld="id author"
    ),
    "lobby.tournament_reasons": Rows(
        "me IN (author, about)",
        under("account.tournament_reasons", "tournament act reason"),
        withheld="author about",
    ),
    "notify.notices": Rows(
        "player = me",
        under("inbox", "id subject kind case others partner verdict at read reason"),
        withheld="topic player turn",
    ),
    "notify.unwanted": Rows("player = me", {"kind": "notifications"}, withheld="player"),
    "notify.subscriptions": Rows(
        "player = me", {"endpoint": "push_subscriptions.endpoint"}, withheld="player p256dh auth created_at"
    ),
    "notify.seen_endings": Rows("player = me", withheld="player table_id at"),
    # An import's moves are downloaded from its own page.
    "tavla.imports": Rows(
        "player = me",
        under("coaching.tavla.imports", "id imported_at shared heading", heading="names"),
        withheld="player body",
    ),
    "tavla.problems": Rows(
        "player = me",
        under("coaching.tavla.practice", "id problem loss tried_on due", problem="position"),
        withheld="player added_at gap",
    ),
    "okey.problems": Rows(
        "player = me",
        under("coaching.okey.practice", "id problem loss tried_on due", problem="mistake"),
        withheld="player added_at gap",
    ),
    "tavla.match_errors": Rows(
        "player = me",
        under("coaching.tavla.error_rates", "ended_at phases", ended_at="day"),
        withheld="player table_id",
    ),
}

# Derived from the log, which names players by id for good; or the site's or a club's; or soon pruned.
NOT_PERSONAL = {
    "archive.files": "name shard is_checked",
    "archive.forgotten": "table_id",
    "archive.result_entries": "sequence subject data",
    "archive.tables": "table_id file start length unpurged_until",
    "bots.reviews": "table_id asked_at touched_at turns done body tries has_shares",
    "clock.gateway_minutes": "minute gateway players moves total_ms slowest_ms slow_moves",
    "clock.lag_minutes": "minute commits consumer",
    "clock.outages": "since until games",
    "clock.stopped_time": "only_row by_clock",
    "clock.tournament_wakeups": "tournament version due clock set_at",
    "clock.wakeups": "table_id version due sent_at noted_at",
    "lobby.answers": "lookup sealed at",
    "lobby.club_tables": "table_id club",
    "lobby.clubs": "id name name_key description joining invitation hidden former_name_keys",
    "lobby.departures": "player club at",
    "lobby.gateways": "id seen_at",
    "lobby.guesses": "id name_key address at request",
    "lobby.notice_outbox": "topic version at notices",
    "lobby.operators_tokens": "token_hash name created_at revoked_at",
    "lobby.rooms": "id key name game options hidden",
    "lobby.seasons": "id club name first_day last_day points for_playing best television",
    "lobby.visits": "place player until since",
    "lobby.table_requests": "table_id request host game listed invited created_at follows_play club",
    "lobby.table_states": "table_id version options friendly free_seats invited playing_live is_waiting "
    "is_played_out ended_at room seated",
    "lobby.webhook": "only_row is_set delivered due sender failures failing_since cause",
    "notify.pushes": "notice endpoint due tries",
    "notify.topics": "topic version at",
    "notify.vapid_key": "only_row pem",
    "projections.annulled_steps": "player sequence game at rating change is_correction",
    "projections.daily_matches": "day game matches",
    "projections.daily_players": "day players new_players returned_after_1 returned_after_7 "
    "returned_after_30",
    "projections.days_played": "player day",
    "projections.dice": "roll count",
    "projections.feed": "sequence table_id entry",
    "projections.position": "sequence",
    "projections.records": "table_id body",
    "projections.results": "sequence table_id game options listed ended_at reason players scores why "
    "note sitting annulled_at",
    "projections.rivalries": "player rival game times",
    "site.identity": "is_the_only_row id state checkpoint ends",
    "projections.rolls": "table_id version rolls",
    "projections.seats": "table_id player seat ended_at verdict",
    "projections.shares": "player sequence game seat ended_at rank won rating change cekirdek",
    "projections.standings": "player game rating wins losses feats cekirdek",
    "projections.tables": "table_id options against on_show opened_at outcome version begun revealed "
    "awaited mover deadline tournament room",
    "projections.tallies": "table_id counts",
    "projections.weeks": "player game week cekirdek wins",
    "tournaments.director_position": "sequence",
    "tournaments.entrants": "tournament player checked_in trophy place",
    "tournaments.notice_outbox": "topic version at notices",
    "tournaments.positions": "tournaments results",
    "tournaments.reservations": "tournament organiser at",
    "tournaments.tournaments": "id version terms phase players organiser club listed starts_at revealed "
    "started_at",
}
