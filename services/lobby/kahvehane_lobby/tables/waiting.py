"""A table that has not begun: who is missing, calling them, standing up, and starting without them."""

from msgspec import Raw, json

from kahvehane.contracts import Nothing, tables
from kahvehane.contracts.referee import REFEREE_TIMEOUT, CommandRequest, SeatRequest, referee_at
from kahvehane.contracts.tables import Missing, VisitRequest
from kahvehane.messaging.bus import Bus
from kahvehane.refusal import Refused
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane.table.commands import Start
from kahvehane.table.decide import HOST, seat_held
from kahvehane.table.state import Table
from kahvehane_lobby.friends.blocks import blocked_either_way
from kahvehane_lobby.tables.setup import table_for
from kahvehane_lobby.visits.feature import note_visit, send_calls, visitors_of


def missing_at(table: Table, visitors: dict[str, bool]) -> list[str]:
    """Of somebody who has never said whether they are there, it is enough that they have done their part."""
    if table.round or table.outcome:
        return []
    people = dict.fromkeys(
        [*(seat.player for seat in table.seats if not seat.held_by_computer), *table.invited]
    )
    return [each for each in people if not visitors.get(each, each not in table.awaited)]


class WaitingTables:
    """Handlers for the players of a table that has not begun."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    @handles(tables.VISIT_TABLE)
    async def visit(self, call: VisitRequest) -> Missing:
        table = await self._own_table(call.place, call.player)
        await note_visit(self._database, call)
        return Missing(await self._missing_at(table))

    @handles(tables.CALL_MISSING)
    async def call_missing(self, call: SeatRequest) -> Missing:
        table = await self._own_table(call.table, call.player)
        unwanted = {call.player, *await blocked_either_way(self._database, call.player)}
        missing = [each for each in await self._missing_at(table) if each not in unwanted]
        await send_calls(
            self._database, table.id, [tables.CALLED.to(each, table.id, [call.player]) for each in missing]
        )
        return Missing(missing)

    @handles(tables.STAND_UP)
    async def stand_up(self, call: SeatRequest) -> Nothing:
        await referee_at(call.table).stand_up.ask(self._bus, call, REFEREE_TIMEOUT)
        return Nothing()

    @handles(tables.START_WITHOUT)
    async def start_without(self, call: SeatRequest) -> Nothing:
        """Whoever is missing keeps their seat, and takes it back from the computer when they come."""
        table = await self._own_table(call.table, call.player)
        if table.round:
            return Nothing()
        host = table.seats[HOST]
        missing = set(await self._missing_at(table)) - {call.player}
        if host.player not in (call.player, *missing) and not host.absent:
            raise Refused("not_host", "while the host is there, only they can start the table")
        present = [seat for seat in table.seats if not seat.held_by_computer and seat.player not in missing]
        if len(present) < 2 or not table.setup.level or table.setup.tournament:
            raise tables.NO_OPPONENT(
                "two people must be there, at a game in which the computer can take a seat"
            )
        start = CommandRequest(table.id, host.player, "start-without", Raw(json.encode(Start())))
        await referee_at(table.id).command.ask(self._bus, start, REFEREE_TIMEOUT)
        for seat in table.seats:
            if seat.player in missing:
                await self.stand_up(SeatRequest(table.id, seat.player))
        return Nothing()

    async def _own_table(self, table_id: str, player: str) -> Table:
        table = await table_for(self._bus, table_id, player)
        seat_held(table, player)
        return table

    async def _missing_at(self, table: Table) -> list[str]:
        return missing_at(table, await visitors_of(self._database, table.id))
