"""An evening in a room: coming and going, calling the others, and starting a table."""

from datetime import timedelta
from typing import Any, NamedTuple

from kahvehane.api.frames import View
from kahvehane.contracts import Nothing, PlayerRequest, rooms
from kahvehane.contracts.referee import Open, ViewRequest, referee_at
from kahvehane.contracts.rooms import TableInRoom
from kahvehane.contracts.tables import NO_OPPONENT, VisitRequest
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Queries
from kahvehane.table.events import Setup
from kahvehane_lobby.accounts.sessions import lock_player
from kahvehane_lobby.friends.blocks import blocked_either_way
from kahvehane_lobby.rooms.members import Member, lock_room, require_member, tell_members
from kahvehane_lobby.tables.hosting import TableHost
from kahvehane_lobby.tables.setup import fresh_id, open_table, setup_of
from kahvehane_lobby.visits.feature import note_visit, send_calls

_OWNER_CALLED_EVERY = timedelta(hours=1)
_UNOPENED = """
    SELECT table_requests.invited FROM table_requests LEFT JOIN table_states USING (table_id)
    WHERE table_id = %s AND version IS NULL
"""
_SEAT = "UPDATE room_members SET table_id = %s, seated_at = now() WHERE room = %s AND player = ANY(%s)"


class _Terms(NamedTuple):
    game: str
    options: dict[str, Any]


def seating_for(
    starter: str, free: list[Member], blocks: dict[str, set[str]], setup: Setup, partner: str | None
) -> list[str]:
    """By seat. If there are too many, those who have waited longest for a table play."""
    party = [starter]
    for member in sorted(free, key=lambda each: (each.player != partner, each.seated_at)):
        if (
            member.player not in party
            and len(party) < setup.seats
            and blocks[member.player].isdisjoint(party)
        ):
            party.append(member.player)
    if setup.teams and partner in party[1:]:
        party.remove(partner)
        party.insert(setup.teams.index(setup.teams[0], 1), partner)
    return party


class Gathering:
    """Handlers for those who are inside a room."""

    def __init__(self, database: Database, bus: Bus, host: TableHost) -> None:
        self._database = database
        self._bus = bus
        self._host = host

    @handles(rooms.VISIT_ROOM)
    async def visit(self, call: VisitRequest) -> Nothing:
        members = await require_member(self._database, call.place, call.player)
        noted = await note_visit(self._database, call)
        if noted.has_come_or_gone:
            await tell_members(self._bus, members)
        if noted.is_new:  # not only at first, when another may be arriving or the owner leaving
            await self._call_owner(call, members)
        return Nothing()

    @handles(rooms.CALL_TO_ROOM)
    async def call_others(self, call: PlayerRequest[str]) -> Nothing:
        room = call.body
        members = await require_member(self._database, room, call.player)
        unwanted = {call.player, *await blocked_either_way(self._database, call.player)}
        away = [
            each.player for each in members if not (each.is_inside or each.table or each.player in unwanted)
        ]
        await send_calls(
            self._database, room, [rooms.CALLED_TO_ROOM.to(each, room, [call.player]) for each in away]
        )
        return Nothing()

    async def _call_owner(self, visit: VisitRequest, members: list[Member]) -> None:
        """If they are away, and one more would fill a table."""
        owner, *others = members
        if owner.is_inside or owner.table or owner.player == visit.player:
            return
        avoided = await blocked_either_way(self._database, owner.player)
        present = [each.player for each in others if each.is_inside or each.player == visit.player]
        inside = [each for each in present if each not in avoided]
        if len(inside) >= setup_of(*await _terms_of(self._database, visit.place)).seats - 1:
            notice = rooms.CALLED_TO_ROOM.to(owner.player, visit.place, inside[:3], "waiting")
            await send_calls(self._database, f"{visit.place}/owner", [notice], _OWNER_CALLED_EVERY)

    @handles(rooms.START_IN_ROOM)
    async def start(self, call: PlayerRequest[TableInRoom]) -> View:
        """Of two who press at once, the second is led to the first one's table."""
        room = call.body.room
        members = await require_member(self._database, room, call.player)
        game, options = await _terms_of(self._database, room)
        setup = setup_of(game, options)
        blocks = {
            each.player: await blocked_either_way(self._database, each.player)
            for each in members
            if each.is_inside
        }
        fresh = await fresh_id(self._bus, game, "live")
        async with self._database.transaction() as transaction:
            await lock_player(transaction, call.player)
            await lock_room(transaction, room)
            members = await require_member(transaction, room, call.player)
            table = next(each.table for each in members if each.player == call.player)
            free = [each for each in members if each.player in blocks and not each.table]
            party = seating_for(call.player, free, blocks, setup, call.body.table.partner)
            if not table and len(party) < (2 if setup.level else setup.seats):
                raise NO_OPPONENT("too few people are in the room")
            if not table:
                opening = Open(fresh, call.player, options, invited=tuple(party))
                table = await self._host.reserve(transaction, f"{call.player}/{call.body.table.id}", opening)
            if table == fresh:
                await transaction.rows(_SEAT, table, room, party)
            unopened = await transaction.column(_UNOPENED, table)
        for seated in unopened:  # whichever of them asks first opens it
            opening = Open(
                table, seated[0], options, invited=tuple(seated), paired=True, patient=True, room=room
            )
            await self._host.noted(await open_table(self._bus, opening))
        await tell_members(self._bus, members)
        return await referee_at(table).view.ask(self._bus, ViewRequest(table, call.player))


async def _terms_of(source: Queries, room: str) -> _Terms:
    for terms in await source.objects(_Terms, "SELECT game, options FROM rooms WHERE id = %s", room):
        return terms
    raise rooms.NO_SUCH_ROOM()
