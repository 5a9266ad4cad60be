"""Rematches. Each table has at most one that follows it, so they form a chain."""

from msgspec.structs import replace

from kahvehane.api.frames import View
from kahvehane.contracts import Nothing, referee
from kahvehane.contracts.referee import OfferRematch, Open, SeatRequest, referee_at
from kahvehane.contracts.tables import (
    NO_BOTS,
    NO_NEXT_SEAT,
    NO_OPPONENT,
    NOT_ENDED,
    REMATCH,
    TOURNAMENT_TABLE,
    WANT_NEXT_SEAT,
    VisitRequest,
)
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane.table.decide import blocked, seat_held
from kahvehane.table.ids import TableId
from kahvehane.table.state import Table
from kahvehane_lobby.accounts.players import PlayerDirectory
from kahvehane_lobby.clubs.roles import club_of_table
from kahvehane_lobby.friends.blocks import blocked_either_way
from kahvehane_lobby.tables.hosting import TableHost
from kahvehane_lobby.tables.setup import table_for
from kahvehane_lobby.visits.feature import note_visit, visitors_of

# From a table on, each that already has a table following it, and whether play had begun there.
_FOLLOWED = """
    WITH RECURSIVE chain (place, earlier, later, was_played) AS (
        SELECT 0, NULL::text, %s::text, false
        UNION ALL
        SELECT place + 1, later, table_id, follows_play
        FROM chain JOIN table_requests ON request = 'rematch/' || later
    )
    SELECT earlier, was_played FROM chain WHERE place > 0 ORDER BY place
"""
_ALL_IN_ROOM = "SELECT 1 FROM room_members WHERE room = %s HAVING array_agg(player) @> %s::text[]"
_ANY_BANNED = "SELECT 1 FROM players WHERE id = ANY(%s) AND banned_until > now()"
_OFFERS_THAT_CAN_RACE = 5


class Rematches:
    """The handler for a rematch request."""

    def __init__(self, database: Database, bus: Bus, host: TableHost) -> None:
        self._database = database
        self._bus = bus
        self._directory = PlayerDirectory(database)
        self._host = host

    @handles(REMATCH)
    async def rematch(self, call: SeatRequest) -> View:
        """The first to ask opens the next table and the old one says so. The others sit down at it.

        If that table has ended too, played or not, this leads on to the end of the chain.
        """
        old = await table_for(self._bus, call.table, call.player)
        opening = await self._opening_after(old, call.player)
        was_played = {old.id: bool(old.round)} | dict(await self._database.rows(_FOLLOWED, old.id))
        while (follows := await self._table_after(was_played, old, opening)).outcome:
            was_played[follows.id] = bool(follows.round)

        last_played = next((table for table in reversed(was_played) if was_played[table]), old.id)
        offering = (
            [old] if last_played == old.id else [old, await table_for(self._bus, last_played, call.player)]
        )
        for table in offering:
            if not _people_at(table) <= _people_at(follows):
                continue  # the offer would give its id to somebody who has no seat there
            replaced = [*was_played][-_OFFERS_THAT_CAN_RACE:]
            if table.rematch and (table is old or table.rematch.table in was_played):
                replaced.append(table.rematch.table)
            offer = OfferRematch(table.id, call.player, follows.id, tuple(replaced))
            await referee_at(table.id).offer_rematch.ask(self._bus, offer, referee.REFEREE_TIMEOUT)
        for newcomer in set(follows.invited) - _people_at(old):
            if newcomer in opening.invited:
                await self._host.join(SeatRequest(follows.id, newcomer))
        return await self._host.join(SeatRequest(follows.id, call.player))

    @handles(WANT_NEXT_SEAT)
    async def want_next_seat(self, call: VisitRequest) -> Nothing:
        table = await table_for(self._bus, call.place, call.player)
        if table.seat_of(call.player) is not None or not _open_seats(table):
            raise NO_NEXT_SEAT()
        if (await self._directory.one(call.player)).bot:
            raise NO_BOTS()
        if await blocked_either_way(self._database, call.player) & _people_at(table):
            raise blocked()
        await note_visit(self._database, replace(call, place=_next_seat_at(table)))
        return Nothing()

    async def _newcomers_after(self, old: Table) -> list[str]:
        """The spectators who want a computer's seat, and are still watching."""
        if not _open_seats(old):
            return []
        newcomers: list[str] = []
        for player, is_here in (await visitors_of(self._database, _next_seat_at(old))).items():
            if is_here and not await blocked_either_way(self._database, player) & {
                *_people_at(old),
                *newcomers,
            }:
                newcomers.append(player)
        return newcomers[: len(_open_seats(old))]

    async def _opening_after(self, old: Table, player: str) -> Open:
        host_seat = seat_held(old, player)
        if old.setup.tournament:
            raise TOURNAMENT_TABLE()
        if not old.outcome:
            raise NOT_ENDED("a rematch follows a table that has ended")
        if len(old.seats) < old.setup.seats:
            raise NO_OPPONENT()
        people = [seat.player for seat in old.seats if not seat.computer]
        accounts = await self._directory.named(people)
        if not all(each.name for each in accounts):
            raise NO_OPPONENT("a player of this table has erased their account")
        if await self._database.rows(_ANY_BANNED, people):
            raise NO_OPPONENT("a player of this table has been banned")
        if await blocked_either_way(self._database, player) & set(people):
            raise blocked()
        setup = old.setup
        newcomers = await self._newcomers_after(old)
        seats = [*(seat_held(old, each) for each in people), *_open_seats(old)[: len(newcomers)]]
        places = tuple((seat - host_seat) % setup.seats for seat in seats)
        return Open(
            "",
            player,
            setup.options,
            against=setup.level if setup.practice else None,
            invited=(*people, *newcomers),
            friendly=setup.friendly,
            listed=setup.listed,
            patient=setup.patient,
            room=setup.room if await self._database.rows(_ALL_IN_ROOM, setup.room, people) else "",
            # At a live table people are there to see it. A bot has left.
            challenge=setup.correspondence or any(each.bot for each in accounts),
            places=places if setup.teams and not setup.practice else (),
        )

    async def _table_after(self, was_played: dict[str, bool], old: Table, opening: Open) -> Table:
        """Find or open the table that follows the last one in `was_played`."""
        last = next(reversed(was_played))
        if last != old.id:
            opening = replace(opening, challenge=True)  # by now the others may have gone, so they are told
        game = TableId.parse(old.id).game
        club = await club_of_table(self._database, old.id)
        view = await self._host.open_once(f"rematch/{last}", game, old.setup, opening, was_played[last], club)
        return view.table


def _people_at(table: Table) -> set[str]:
    return {*table.invited, *(seat.player for seat in table.seats if not seat.computer)}


def _open_seats(table: Table) -> list[int]:
    """The computers' seats, at a table that anyone may find."""
    is_open = table.setup.listed and not table.setup.tournament
    return [n for n, seat in enumerate(table.seats) if seat.computer and is_open]


def _next_seat_at(table: Table) -> str:
    return f"after/{table.id}"
