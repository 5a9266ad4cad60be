"""What a moderator or the operator does to a player."""

import asyncio
from contextlib import suppress

from msgspec import Struct

from kahvehane.contracts import PlayerRequest, moderation
from kahvehane.contracts.accounts import NO_SUCH_PLAYER, NOT_REGISTERED, PLAYER_BANNED, YOURSELF, Player
from kahvehane.contracts.moderation import Act, ActRequest
from kahvehane.contracts.rewards import ANNUL, REWARDS, AnnulmentRequest
from kahvehane.contracts.tables import NOT_SEATED
from kahvehane.contracts.text import clean_text
from kahvehane.log.playtime import wall_time
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.messaging.news import announce
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.jobs import run_for_each
from kahvehane.runtime.outbox import Outbox
from kahvehane.table.ids import TableId
from kahvehane.table.timing import milliseconds
from kahvehane_lobby.accounts.names import new_name, skeleton_of
from kahvehane_lobby.accounts.players import PlayerDirectory, set_name
from kahvehane_lobby.accounts.recovery_links import new_recovery_link
from kahvehane_lobby.accounts.sessions import new_session
from kahvehane_lobby.clubs.leaving import step_down_everywhere
from kahvehane_lobby.departures.standing import Departures, departure
from kahvehane_lobby.feature import ANSWER_WITHIN
from kahvehane_lobby.invitations.feature import revoke_invitations_of
from kahvehane_lobby.moderation.history import ActHistory
from kahvehane_lobby.moderation.recording import ActRow, record_act, require_moderator
from kahvehane_lobby.moderation.reports import close_reports
from kahvehane_lobby.tournaments.register import end_television_of

_RESULTS_ARRIVE_WITHIN = 10_000

_LOCK = """
    SELECT name, is_moderator, banned_until > now() AS is_banned,
           greatest(muted_until, banned_until) > now() AS is_restricted
    FROM players WHERE id = %s FOR NO KEY UPDATE
"""
_UNTIL = "coalesce(to_timestamp(%s / 1000.0), 'infinity')"
_MUTE = f"UPDATE players SET muted_until = {_UNTIL}, mute_reason = %s WHERE id = %s"
_BAN = f"UPDATE players SET banned_until = {_UNTIL}, ban_reason = %s, is_moderator = false WHERE id = %s"
_PARDON = "UPDATE players SET muted_until = '-infinity', banned_until = '-infinity' WHERE id = %s"
_UNFINISHED = "SELECT number, player, at, table_id, moderator FROM acts WHERE NOT finished AND at < %s"


class _Subject(Struct, frozen=True):
    """The player who is acted on, as they stand under the lock."""

    name: str
    is_moderator: bool
    is_restricted: bool
    is_banned: bool


class Moderation:
    """Handlers for acts, and the background work that finishes them."""

    def __init__(
        self,
        database: Database,
        bus: Bus,
        history: ActHistory,
    ) -> None:
        self._database = database
        self._bus = bus
        self._directory = PlayerDirectory(database)
        self._history = history
        self._departures = Departures(database, bus)

    @handles(moderation.OPERATORS_ACT)
    async def as_operator(self, call: ActRequest) -> Act:
        return await self._act(call, moderator=None)

    @handles(moderation.MODERATORS_ACT)
    async def as_moderator(self, call: PlayerRequest[ActRequest]) -> Act:
        await require_moderator(self._database, call.player)
        if call.body.measure in ("appoint", "unappoint", "export"):
            raise moderation.MODERATORS_ONLY()
        return await self._act(call.body, call.player)

    async def finish(self) -> None:
        """Annul once more, when the results of the last matches before an act have arrived."""
        rows = await self._database.rows(_UNFINISHED, wall_time() - _RESULTS_ARRIVE_WITHIN)
        requests = {number: AnnulmentRequest(*request) for number, *request in rows}

        async def finish_one(number: int) -> None:
            await self._annul(requests[number])
            await self._database.rows("UPDATE acts SET finished = true WHERE number = %s", number)

        await run_for_each(finish_one, requests)

    async def _act(self, call: ActRequest, moderator: str | None) -> Act:
        while not (act := await self._history.made_by(call.id)):
            player = await self._directory.by_id_or_name(call.player)
            others = (
                await self._players_to_annul(call, player.id, moderator) if call.measure == "annul" else []
            )
            async with self._database.transaction() as transaction:
                await _record_and_apply(transaction, call, player, moderator, others)
        assert act.player
        await announce(self._bus, act.player.id, "access")
        await Outbox(self._database, self._bus).send_at_once()
        if act.measure == "ban":
            await self._departures.begin(act.player.id)
        if act.measure in ("annul", "annul_all"):
            annulling = self._annul(AnnulmentRequest(act.player.id, act.at, act.table, moderator))
            with suppress(Unavailable, TimeoutError):  # `finish` does the rest
                await asyncio.wait_for(annulling, ANSWER_WITHIN)
        return act

    async def _players_to_annul(self, call: ActRequest, player: str, moderator: str | None) -> list[str]:
        rewards = await REWARDS.ask(self._bus, str(TableId.parse(call.table)))
        players = [share.player for share in rewards.shares]
        if player not in players:
            raise NOT_SEATED("this player did not play at this table")
        if moderator in players:
            raise YOURSELF("a moderator cannot annul a match of their own")
        if rewards.why == "annulled":
            raise moderation.ALREADY_ANNULLED()
        return players

    async def _annul(self, request: AnnulmentRequest) -> None:
        while await ANNUL.ask(self._bus, request):
            pass


async def _record_and_apply(
    transaction: Transaction, call: ActRequest, player: Player, moderator: str | None, others: list[str]
) -> None:
    """`others` are told too."""
    [subject] = await transaction.objects(_Subject, _LOCK, player.id)
    _require_allowed(call, player, subject, moderator)
    needs_reason = moderator or call.measure == "annul_all"
    now = wall_time()
    is_timed = call.measure in ("mute", "ban")
    act = ActRow(
        call.id,
        now,
        moderator,
        player.id,
        call.measure,
        clean_text(call.reason) if call.reason or needs_reason else "",
        until=now + milliseconds(call.days * 24 * 3600) if call.days and is_timed else None,
        table=call.table if call.measure == "annul" else None,
        old_name=subject.name if call.measure == "rename" else None,
        finished=call.measure not in ("annul", "annul_all"),
    )
    is_told = call.measure != "dismiss" and (call.measure != "pardon" or subject.is_restricted)
    if number := await record_act(transaction, act, told={player.id, *others} if is_told else ()):
        await _apply(transaction, call, player.id, subject, act)
        await close_reports(transaction, call, player.id, number)


def _require_allowed(call: ActRequest, player: Player, subject: _Subject, moderator: str | None) -> None:
    if moderator == player.id:
        raise YOURSELF("a moderator cannot act on their own account")
    if moderator and subject.is_moderator:
        raise moderation.OPERATOR_ONLY()
    if call.measure in ("rename", "appoint", "recovery_link", "export") and not subject.name:
        raise NO_SUCH_PLAYER()
    if call.measure == "appoint" and not player.registered:
        raise NOT_REGISTERED("a moderator needs an account")
    if call.measure == "appoint" and subject.is_banned:
        raise PLAYER_BANNED()
    if call.measure == "recovery_link" and not player.registered:
        raise NOT_REGISTERED("a guest has no account to recover")
    if call.measure == "recovery_link" and subject.is_banned:
        raise PLAYER_BANNED("a banned player cannot come back in")


async def _apply(
    transaction: Transaction, call: ActRequest, player: str, subject: _Subject, act: ActRow
) -> None:
    match call.measure:
        case "mute":
            await transaction.rows(_MUTE, act.until, act.reason, player)
        case "ban":
            await transaction.rows(_BAN, act.until, act.reason, player)
            await step_down_everywhere(transaction, player)
            await transaction.write(departure(player), end_television_of(player))
        case "pardon":
            await transaction.rows(_PARDON, player)
        case "rename":
            await set_name(transaction, player, new_name(call.name))
            statement = "UPDATE players SET former_skeletons = former_skeletons || %s::text WHERE id = %s"
            await transaction.rows(statement, skeleton_of(subject.name), player)
        case "appoint" | "unappoint":
            statement = "UPDATE players SET is_moderator = %s WHERE id = %s"
            await transaction.rows(statement, call.measure == "appoint", player)
        case "recovery_link":
            await transaction.write(new_recovery_link(player, call.secret, act.moderator))
        case "export":
            await transaction.write(new_session(player, call.secret, label="export"))
        case "dismiss" | "annul" | "annul_all":
            pass
    if call.measure in ("ban", "unappoint"):
        await transaction.write(revoke_invitations_of(player))
