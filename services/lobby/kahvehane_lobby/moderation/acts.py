"""What a moderator or the operator does to a player. An act is recorded in the transaction that makes it."""

import asyncio
from contextlib import suppress

from msgspec import Struct

from kahvehane.api.moderation import Act
from kahvehane.api.players import Player
from kahvehane.bus import Bus, Unavailable
from kahvehane.ids import TableId
from kahvehane.messages import PlayerRequest
from kahvehane.messages.moderation import ActRequest
from kahvehane.messages.projections import ANNUL, REWARDS, AnnulmentRequest
from kahvehane.messages.tournaments import WITHDRAW_EVERYWHERE
from kahvehane.news import announce
from kahvehane.playtime import wall_time
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database, Transaction
from kahvehane.table.timing import milliseconds
from kahvehane.text import clean_text
from kahvehane_lobby.moderation.history import ActHistory
from kahvehane_lobby.moderation.invitations import revoke_invitations_of
from kahvehane_lobby.people.names import new_name, skeleton_of
from kahvehane_lobby.people.players import PlayerDirectory, no_such_player, set_name
from kahvehane_lobby.tables.withdrawing import withdraw_tables

_ANSWER_WITHIN = 3
_RESULTS_ARRIVE_WITHIN = 10_000
_CLOSE_REPORTS = ("mute", "ban", "pardon", "dismiss", "rename")

_LOCK = """
    SELECT name, is_moderator, greatest(muted_until, banned_until) > now() FROM players WHERE id = %s
    FOR NO KEY UPDATE
"""
_RECORD = """
    INSERT INTO acts
        (request, at, moderator, player, measure, reason, until, table_id, old_name, seen, finished)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s) ON CONFLICT DO NOTHING RETURNING 1
"""
_UNTIL = "coalesce(to_timestamp(%s / 1000.0), 'infinity')"
_MUTE = f"UPDATE players SET muted_until = {_UNTIL}, mute_reason = %s WHERE id = %s"
_BAN = f"UPDATE players SET banned_until = {_UNTIL}, ban_reason = %s, ban_unfinished = true WHERE id = %s"
_PARDON = "UPDATE players SET muted_until = '-infinity', banned_until = '-infinity' WHERE id = %s"
_UNFINISHED = (
    "SELECT number, player, reason, at, table_id, moderator FROM acts WHERE NOT finished AND at < %s"
)


class _Subject(Struct, frozen=True):
    """The player who is acted on, as they stand under the lock."""

    name: str
    is_moderator: bool
    is_restricted: bool


class Moderation:
    """Handlers for acts, and the background work that finishes them."""

    def __init__(self, database: Database, bus: Bus, directory: PlayerDirectory, history: ActHistory) -> None:
        self._database = database
        self._bus = bus
        self._directory = directory
        self._history = history

    async def as_operator(self, call: ActRequest) -> Act:
        return await self._act(call, moderator=None)

    async def as_moderator(self, call: PlayerRequest[ActRequest]) -> Act:
        query = "SELECT 1 FROM players WHERE id = %s AND is_moderator"
        if call.body.measure in ("appoint", "unappoint") or not await self._database.rows(query, call.player):
            raise Refused("moderators_only", "this is for the site's moderators")
        return await self._act(call.body, call.player)

    async def finish(self) -> None:
        """Annul once more, when the results of the last matches before an act have arrived."""
        for number, *request in await self._database.rows(_UNFINISHED, wall_time() - _RESULTS_ARRIVE_WITHIN):
            await self._annul(AnnulmentRequest(*request))
            await self._database.rows("UPDATE acts SET finished = true WHERE number = %s", number)

    async def finish_bans(self) -> None:
        """In the background, so that a ban needs no tournaments service at that moment."""
        for (player,) in await self._database.rows("SELECT id FROM players WHERE ban_unfinished"):
            await WITHDRAW_EVERYWHERE.ask(self._bus, player)
            await self._database.rows("UPDATE players SET ban_unfinished = false WHERE id = %s", player)

    async def _act(self, call: ActRequest, moderator: str | None) -> Act:
        while not (act := await self._history.made_by(call.id)):
            player = await self._directory.by_id_or_name(call.player)
            if call.measure == "annul":
                await self._require_annullable(call.table, player.id, moderator)
            async with self._database.transaction() as transaction:
                await _record_and_apply(transaction, call, player, moderator)
        await announce(self._bus, act.player.id, "access")
        await announce(self._bus, act.player.id, "moderation")
        if act.measure == "ban":
            await withdraw_tables(self._database, self._bus, act.player.id)
        if act.measure in ("annul", "annul_all"):
            annulling = self._annul(AnnulmentRequest(act.player.id, act.reason, act.at, act.table, moderator))
            with suppress(Unavailable, TimeoutError):  # `finish` does the rest
                await asyncio.wait_for(annulling, _ANSWER_WITHIN)
        return act

    async def _require_annullable(self, table: str, player: str, moderator: str | None) -> None:
        rewards = await REWARDS.ask(self._bus, str(TableId.parse(table)))
        players = [share.player for share in rewards.shares]
        if player not in players:
            raise Refused("not_seated", "this player did not play at this table")
        if moderator in players:
            raise Refused("yourself", "a moderator cannot annul a match of their own")
        if rewards.why == "annulled":
            raise Refused("already_annulled", "this match has been annulled before")

    async def _annul(self, request: AnnulmentRequest) -> None:
        while await ANNUL.ask(self._bus, request):
            pass


async def _record_and_apply(
    transaction: Transaction, call: ActRequest, player: Player, moderator: str | None
) -> None:
    [row] = await transaction.rows(_LOCK, player.id)
    subject = _Subject(*row)
    if moderator == player.id:
        raise Refused("yourself", "a moderator cannot act on their own account")
    if moderator and subject.is_moderator:
        raise Refused("operator_only", "only the operator can act on a moderator")
    if call.measure in ("rename", "appoint") and not subject.name:
        raise no_such_player()
    if call.measure == "appoint" and not player.registered:
        raise Refused("not_registered", "a moderator needs an account")

    # The operator's released commands take no reason.
    reason = clean_text(call.reason) if call.reason or moderator or call.measure == "annul_all" else ""
    now = wall_time()
    is_timed = call.measure in ("mute", "ban")
    until = now + milliseconds(call.days * 24 * 3600) if call.days and is_timed else None
    is_told = call.measure != "dismiss" and (call.measure != "pardon" or subject.is_restricted)
    details = (
        until,
        call.table if call.measure == "annul" else None,
        subject.name if call.measure == "rename" else None,
        False if is_told else None,
        call.measure not in ("annul", "annul_all"),
    )
    if await transaction.rows(_RECORD, call.id, now, moderator, player.id, call.measure, reason, *details):
        await _apply(transaction, call, player.id, subject, until, reason)


async def _apply(
    transaction: Transaction, call: ActRequest, player: str, subject: _Subject, until: int | None, reason: str
) -> None:
    match call.measure:
        case "mute":
            await transaction.rows(_MUTE, until, reason, player)
        case "ban":
            await transaction.rows(_BAN, until, reason, player)
        case "pardon":
            await transaction.rows(_PARDON, player)
        case "rename":
            await set_name(transaction, player, new_name(call.name))
            statement = "UPDATE players SET former_skeletons = former_skeletons || %s::text WHERE id = %s"
            await transaction.rows(statement, skeleton_of(subject.name), player)
        case "appoint" | "unappoint":
            statement = "UPDATE players SET is_moderator = %s WHERE id = %s"
            await transaction.rows(statement, call.measure == "appoint", player)
        case "dismiss" | "annul" | "annul_all":
            pass
    if call.measure in ("ban", "unappoint"):
        await transaction.write(revoke_invitations_of(player))
    if call.measure in _CLOSE_REPORTS:
        await transaction.rows("DELETE FROM reports WHERE accused = %s", player)
