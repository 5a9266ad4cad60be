"""What a moderator or the operator does to a club, a room or a tournament."""

import asyncio
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace
from psycopg.errors import UniqueViolation

from kahvehane.contracts import PlayerRequest, moderation
from kahvehane.contracts.clubs import CLUB_NAME_TAKEN, MAX_CLUB_NAME_LENGTH, NO_SUCH_CLUB
from kahvehane.contracts.moderation import Act, NewTakedown, TakedownRequest
from kahvehane.contracts.rooms import MAX_ROOM_NAME_LENGTH
from kahvehane.contracts.text import clean_text, clean_title
from kahvehane.contracts.tournaments import MAX_TOURNAMENT_NAME_LENGTH
from kahvehane.log.playtime import wall_time
from kahvehane.log.tournaments import no_such_tournament
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.messaging.news import EVERYONE, announce
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.outbox import Outbox
from kahvehane_lobby.accounts.names import search_key_of
from kahvehane_lobby.clubs.leaving import close_club
from kahvehane_lobby.clubs.roles import tell_members
from kahvehane_lobby.feature import ANSWER_WITHIN
from kahvehane_lobby.moderation.history import ActHistory
from kahvehane_lobby.moderation.recording import ActRow, record_act
from kahvehane_lobby.rooms.members import lock_room, members_of
from kahvehane_lobby.tournaments.register import TournamentRegister

_MEMBERS = "SELECT player FROM club_members WHERE club = %s AND role = ANY(%s) ORDER BY role, since"
_LOCK_TOURNAMENT = """
    SELECT tournaments.name, players.id, club FROM tournaments LEFT JOIN players ON players.id = organiser
    WHERE tournaments.id = %s FOR NO KEY UPDATE OF tournaments
"""
_RENAME_CLUB = """
    UPDATE clubs SET name = %s, name_key = %s,
        former_name_keys = array_remove(former_name_keys || name_key, %s)
    WHERE id = %s
"""
_HIDE_TOURNAMENT = """
    UPDATE tournaments SET hidden = true, television = NULL, television_by = NULL,
        is_closing = is_closing OR %s
    WHERE id = %s
"""


class _Subject(Struct, frozen=True):
    name: str
    owner: str | None
    told: list[str]


class Takedowns:
    """Handlers for renaming, hiding and closing."""

    def __init__(self, database: Database, bus: Bus, history: ActHistory) -> None:
        self._database = database
        self._bus = bus
        self._history = history
        self._tournaments = TournamentRegister(database, bus)

    @handles(moderation.OPERATORS_TAKEDOWN)
    async def as_operator(self, call: TakedownRequest) -> Act:
        return await self._act(call, moderator=None)

    @handles(moderation.MODERATORS_TAKEDOWN)
    async def as_moderator(self, call: PlayerRequest[TakedownRequest]) -> Act:
        return await self._act(call.body, call.player)

    async def _act(self, call: TakedownRequest, moderator: str | None) -> Act:
        while not (act := await self._history.made_by(call.id)):
            try:
                async with self._database.transaction() as transaction:
                    await _record_and_apply(transaction, call, moderator)
            except UniqueViolation:
                raise CLUB_NAME_TAKEN() from None
        await Outbox(self._database, self._bus).send_at_once()
        if act.club:
            await tell_members(self._database, self._bus, [act.club])
            await announce(self._bus, EVERYONE, "club_access")
        if act.measure == "close":
            with suppress(Unavailable, TimeoutError):  # the background does the rest
                await asyncio.wait_for(self._tournaments.call_off_closed(), ANSWER_WITHIN)
        return act


async def _record_and_apply(transaction: Transaction, call: TakedownRequest, moderator: str | None) -> None:
    lock, apply = _BY_KIND[call.kind]
    subject = await lock(transaction, call)
    act = ActRow(
        call.id,
        wall_time(),
        moderator,
        subject.owner,
        call.takedown.measure,
        clean_text(call.takedown.reason),
        old_name=subject.name,
    )
    act = replace(act, **{call.kind: call.subject})
    if await record_act(transaction, act, subject.told):
        await apply(transaction, call.subject, call.takedown)


async def _lock_club(transaction: Transaction, call: TakedownRequest) -> _Subject:
    """Its admins are told, and of its end all its members."""
    for name in await transaction.column("SELECT name FROM clubs WHERE id = %s FOR UPDATE", call.subject):
        roles = ["admin", "member"] if call.takedown.measure == "close" else ["admin"]
        told = await transaction.column(_MEMBERS, call.subject, roles)
        return _Subject(name, told[0], told)
    raise NO_SUCH_CLUB()


async def _lock_tournament(transaction: Transaction, call: TakedownRequest) -> _Subject:
    for name, organiser, club in await transaction.rows(_LOCK_TOURNAMENT, call.subject):
        admins = await transaction.column(_MEMBERS, club, ["admin"])
        return _Subject(name, organiser, [organiser] if organiser and not club else admins)
    raise no_such_tournament()


async def _apply_to_club(transaction: Transaction, club: str, takedown: NewTakedown) -> None:
    match takedown.measure:
        case "rename":
            name = clean_title(takedown.name, MAX_CLUB_NAME_LENGTH)
            await transaction.rows(_RENAME_CLUB, name, search_key_of(name), search_key_of(name), club)
            await transaction.rows("UPDATE club_expulsions SET club_name = %s WHERE club = %s", name, club)
        case "hide" | "unhide":
            await transaction.rows(
                "UPDATE clubs SET hidden = %s WHERE id = %s", takedown.measure == "hide", club
            )
        case "close":
            await close_club(transaction, club)


async def _apply_to_tournament(transaction: Transaction, tournament: str, takedown: NewTakedown) -> None:
    match takedown.measure:
        case "rename":
            name = clean_title(takedown.name, MAX_TOURNAMENT_NAME_LENGTH)
            await transaction.rows("UPDATE tournaments SET name = %s WHERE id = %s", name, tournament)
        case "hide" | "close":
            await transaction.rows(_HIDE_TOURNAMENT, takedown.measure == "close", tournament)
        case "unhide":
            await transaction.rows("UPDATE tournaments SET hidden = false WHERE id = %s", tournament)


async def _lock_room(transaction: Transaction, call: TakedownRequest) -> _Subject:
    """Its owner is told, and of its end all its members."""
    await lock_room(transaction, call.subject)
    [name] = await transaction.column("SELECT name FROM rooms WHERE id = %s", call.subject)
    members = [each.player for each in await members_of(transaction, call.subject)]
    return _Subject(
        name, next(iter(members), None), members if call.takedown.measure == "close" else members[:1]
    )


async def _apply_to_room(transaction: Transaction, room: str, takedown: NewTakedown) -> None:
    match takedown.measure:
        case "rename":
            name = clean_title(takedown.name, MAX_ROOM_NAME_LENGTH)
            await transaction.rows("UPDATE rooms SET name = %s WHERE id = %s", name, room)
        case "hide" | "unhide":
            await transaction.rows(
                "UPDATE rooms SET hidden = %s WHERE id = %s", takedown.measure == "hide", room
            )
        case "close":
            await transaction.rows("DELETE FROM rooms WHERE id = %s", room)


_BY_KIND = {
    "club": (_lock_club, _apply_to_club),
    "room": (_lock_room, _apply_to_room),
    "tournament": (_lock_tournament, _apply_to_tournament),
}
