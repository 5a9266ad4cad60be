"""Keeping the tables of a tournament as its state calls for. Every step can be repeated."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress

from msgspec.structs import replace

from kahvehane.contracts.referee import Open, SeatRequest, referee_of
from kahvehane.contracts.tournaments import NOTE_TOURNAMENT
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import announce
from kahvehane.refusal import Refused
from kahvehane.tournament.events import Decided, MovedToBoard, is_named
from kahvehane.tournament.lengths import options_of
from kahvehane.tournament.state import Match, Tournament
from kahvehane_tournaments.notes import note_of
from kahvehane_tournaments.repository import CACHED

_TABLES_AT_ONCE = 16


def waits_for_a_leaver(tournament: Tournament) -> bool:
    at_tables = (
        each for match in tournament.unfinished if match.needs_table for each in tournament.seating(match)
    )
    return not tournament.is_over and not tournament.withdrawn.isdisjoint(at_tables)


class TournamentTables:
    """Opens and closes tables, and remembers which steps this process has taken."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._done: OrderedDict[str, set[object]] = OrderedDict()
        self._room = asyncio.Semaphore(_TABLES_AT_ONCE)

    async def bring_in_step(self, tournament: Tournament) -> None:
        await self._once(tournament, tournament.phase, lambda: self._tell_entrants(tournament))
        if tournament.terms.on_boards:
            return
        taken_over = {
            (act.round, act.place) for act in tournament.acts if isinstance(act, Decided | MovedToBoard)
        }
        online = [match for match in tournament.unfinished if match.needs_table]
        unwanted = [
            match
            for match in tournament.matches.values()
            if match.key in taken_over and not match.needs_table
        ]
        if tournament.is_over:
            unwanted += online
        await asyncio.gather(*(self._call_off(tournament, match) for match in unwanted))
        if not tournament.is_over:
            await asyncio.gather(*(self._keep_open(tournament, match) for match in online))

    async def _keep_open(self, tournament: Tournament, match: Match) -> None:
        terms = tournament.terms
        referee = referee_of(terms.game)
        table = tournament.table_of(match)
        players = tournament.seating(match)
        opening = Open(
            table,
            players[0],
            options_of(tournament, match),
            invited=players,
            paired=True,
            friendly=terms.friendly,
            may_be_old=True,
            listed=terms.listed,
            tournament=tournament.id,
        )

        async def open_table() -> None:
            if terms.club:
                await NOTE_TOURNAMENT.ask(self._bus, replace(note_of(tournament), tables=[table]))
            await referee.open.ask(self._bus, opening)

        await self._once(tournament, table, open_table)
        for player in tournament.withdrawn.intersection(players):
            # Not once only: the table may not have begun, and a player can take their seat back.
            await referee.withdraw.ask(self._bus, SeatRequest(table, player))

    async def _call_off(self, tournament: Tournament, match: Match) -> None:
        table = tournament.table_of(match)

        async def call_off() -> None:
            with suppress(Refused):  # it never opened
                await referee_of(tournament.terms.game).call_off.ask(self._bus, table)

        await self._once(tournament, ("called off", table), call_off)

    async def _tell_entrants(self, tournament: Tournament) -> None:
        for player in tournament.entrants:
            if not is_named(player):
                await announce(self._bus, player, "community")

    async def _once(
        self, tournament: Tournament, name: object, step: Callable[[], Awaitable[object]]
    ) -> None:
        done = self._done.setdefault(tournament.id, set())
        self._done.move_to_end(tournament.id)
        if len(self._done) > CACHED:
            self._done.popitem(last=False)
        if name not in done:
            async with self._room:
                await step()
            done.add(name)
