"""Folding the results stream, strictly in order. The position is saved with the effect."""

import structlog

from kahvehane.log.archived_results import ResultArchive
from kahvehane.log.consumer import fault_of
from kahvehane.log.results import Annulment, Entry, Result, ResultLog, Unreadable
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.jobs import job_failures
from kahvehane_projections.rewards.entries import annul, enter

_MOVE_ON = "UPDATE position SET sequence = %s WHERE sequence = %s RETURNING sequence"
_ENTERED = "SELECT table_id, why IS NOT DISTINCT FROM 'annulled' FROM results WHERE table_id = ANY(%s)"

log = structlog.get_logger()


class Ledger:
    """The projection of ratings and çekirdek."""

    def __init__(self, database: Database, bus: Bus, archive: ResultArchive | None = None) -> None:
        self.passed_over: dict[int, str] = {}
        """The entries that could not be used, by sequence, each with the cause."""
        self._database = database
        self._results = ResultLog(bus, archive)

    async def catch_up(self, until: int | None = None) -> None:
        until = await self._results.length() if until is None else until
        while True:
            [position] = await self._database.column("SELECT sequence FROM position")
            if not (batch := await self._results.after(position, until)):
                return
            if await fault_of(self._take(position, batch)):
                await self._take_one_by_one(position, batch)

    async def _take_one_by_one(self, position: int, batch: dict[int, Entry]) -> None:
        """An entry that cannot be used must not hold up everybody's rating. A rebuild tries it again."""
        for sequence, entry in batch.items():
            if fault := await fault_of(self._take(position, {sequence: entry})):
                log.error("a result was passed over", sequence=sequence, cause=repr(fault))
                job_failures().inc()
                self.passed_over[sequence] = str(fault)
                await self._database.rows(_MOVE_ON, sequence, position)
            position = sequence

    async def _take(self, position: int, batch: dict[int, Entry]) -> None:
        """Fold all of it, or nothing."""
        async with self._database.transaction() as transaction:
            if await transaction.rows(_MOVE_ON, max(batch), position):  # else another replica was first
                await _fold(transaction, batch)


async def _without_repeats(transaction: Transaction, batch: dict[int, Entry]) -> dict[int, Entry]:
    """Once an entry is archived, a writer that was frozen meanwhile can append it again. The first stands."""
    keys = {
        sequence: (each.table, False) if isinstance(each, Result) else (each.result.table, True)
        for sequence, each in batch.items()
        if isinstance(each, Result | Annulment)
    }
    entered = await transaction.rows(_ENTERED, [table for table, _ in keys.values()])
    seen = {*entered, *((table, False) for table, _ in entered)}
    new = dict(batch)
    for sequence, key in keys.items():
        if key in seen:
            del new[sequence]
        seen.add(key)
    return new


async def _fold(transaction: Transaction, batch: dict[int, Entry]) -> None:
    results: dict[int, Result] = {}
    for sequence, each in (await _without_repeats(transaction, batch)).items():
        if isinstance(each, Unreadable):
            raise ValueError(each.cause)
        if isinstance(each, Result):
            results[sequence] = each
        elif isinstance(each, Annulment):
            await enter(transaction, results)
            await annul(transaction, sequence, each)
            results = {}
    await enter(transaction, results)
