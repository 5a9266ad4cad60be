"""Following the results stream, and entering the result of each tournament's table."""

import asyncio
from contextlib import suppress

from kahvehane.bus import Bus
from kahvehane.log.results import Result, ResultLog
from kahvehane.messages.projections import RECORD
from kahvehane.paging import fetch_all
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane.tournament.decide import Events
from kahvehane.tournament.results import TableEnding, result_of
from kahvehane.tournament.state import Match, Tournament
from kahvehane.tournament_record import ending_in
from kahvehane_tournaments.repository import TournamentRepository

_RECORDS_AT_ONCE = 8


def _unfinished_at(tournament: Tournament, table: str) -> Match | None:
    if tournament.phase != "playing":
        return None
    return next((match for match in tournament.unfinished if tournament.table_of(match) == table), None)


class ResultFollower:
    """A result can be read twice, and by any replica: a match keeps its first."""

    def __init__(self, database: Database, bus: Bus, repository: TournamentRepository) -> None:
        self._database = database
        self._bus = bus
        self._results = ResultLog(bus)
        self._repository = repository

    async def catch_up(self) -> None:
        [(position,)] = await self._database.rows("SELECT results FROM positions")
        while batch := await self._results.after(position, await self._results.length()):
            ours = [each for each in batch.values() if isinstance(each, Result) and each.setup.tournament]
            for start in range(0, len(ours), _RECORDS_AT_ONCE):
                some = ours[start : start + _RECORDS_AT_ONCE]
                endings = await asyncio.gather(*map(self._ending_of, some))
                for result, ending in zip(some, endings, strict=True):
                    await self._enter(result, ending)
            position = max(batch)
            await self._database.rows("UPDATE positions SET results = greatest(results, %s)", position)

    async def _ending_of(self, result: Result) -> TableEnding:
        return ending_in(await fetch_all(RECORD, self._bus, result.table))

    async def _enter(self, result: Result, ending: TableEnding) -> None:
        def decision(tournament: Tournament) -> Events:
            match = _unfinished_at(tournament, result.table)
            return [result_of(tournament, match, ending)] if match else []

        with suppress(Refused):  # a backup can hold a table, and not yet its tournament
            await self._repository.change(result.setup.tournament, decision)
