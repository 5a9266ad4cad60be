"""Following the results stream, and entering the result of each tournament's table."""

import asyncio
import hashlib
from functools import partial

from msgspec import json

from kahvehane.contracts.fairness import RECORD
from kahvehane.log.results import Result, ResultLog
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.paging import fetch_all
from kahvehane.records.tournament import ending_in
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane.runtime.jobs import run_for_each
from kahvehane.tournament import decide
from kahvehane.tournament.decide import Events
from kahvehane.tournament.results import TableEnding, result_of
from kahvehane.tournament.state import Match, Tournament
from kahvehane_tournaments.repository import DamagedLog, TournamentRepository

_RECORDS_AT_ONCE = 8


def _match_at(tournament: Tournament, table: str) -> Match | None:
    """Of a tournament in play."""
    if tournament.phase != "playing":
        return None
    latest_first = reversed(tournament.matches.values())
    return next((match for match in latest_first if tournament.table_of(match) == table), None)


def _ending_without_record(result: Result) -> TableEnding:
    """For a table that the operator has had forgotten. Nobody can verify it, but the tournament goes on."""
    absent = [seat.absent for seat in result.seats]
    came = [bool(result.outcome.ranks)] * len(result.seats)
    digest = hashlib.sha256(json.encode(result)).hexdigest()
    return TableEnding(result.outcome, came, absent, result.setup.teams, digest)


class ResultFollower:
    """A result can be read twice, and by any replica: a match keeps its first."""

    def __init__(self, database: Database, bus: Bus, repository: TournamentRepository) -> None:
        self._database = database
        self._bus = bus
        self._results = ResultLog(bus)
        self._repository = repository

    async def catch_up(self) -> None:
        """The saved position stays before a result that fails, but later ones are still entered."""
        [(position,)] = await self._database.rows("SELECT results FROM positions")
        none_failed = True
        while batch := await self._results.after(position, await self._results.length()):
            ours = [each for each in batch.values() if isinstance(each, Result) and each.setup.tournament]
            shares = [ours[n::_RECORDS_AT_ONCE] for n in range(_RECORDS_AT_ONCE)]
            none_failed &= all(await asyncio.gather(*(run_for_each(self._enter, share) for share in shares)))
            position = max(batch)
            if none_failed:
                await self._database.rows("UPDATE positions SET results = greatest(results, %s)", position)

    async def _enter(self, result: Result) -> None:
        try:
            tournament = (await self._repository.read(result.setup.tournament)).tournament
        except (DamagedLog, Refused):  # a backup can hold a table, and not yet its tournament
            return
        if not (match := _match_at(tournament, result.table)):
            return
        key = (match.round, match.place)
        if match.needs_table:
            decision = partial(_decide_result, key=key, ending=await self._ending_of(result))
            tournament = (await self._repository.change(tournament.id, decision)).tournament
        await withdraw_no_shows(self._repository, tournament, tournament.matches[key])

    async def _ending_of(self, result: Result) -> TableEnding:
        try:
            return ending_in(await fetch_all(RECORD, self._bus, result.table))
        except Refused as refused:
            if refused.code != "no_such_table":
                raise
            return _ending_without_record(result)


async def withdraw_no_shows(repository: TournamentRepository, tournament: Tournament, match: Match) -> None:
    for player in decide.stayed_away(tournament, match):
        await repository.change(tournament.id, partial(decide.withdraw, player=player))


def _decide_result(tournament: Tournament, key: tuple[int, int], ending: TableEnding) -> Events:
    """The organiser may have awarded the match meanwhile, or moved it to a board."""
    match = tournament.matches.get(key)
    is_awaited = match and match.needs_table and not tournament.is_over
    return [result_of(tournament, match, ending)] if match and is_awaited else []
