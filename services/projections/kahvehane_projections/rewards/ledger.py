"""Folding the results stream, strictly in order. The position is saved with the effect."""

from kahvehane.bus import Bus
from kahvehane.log.results import Annulment, Result, ResultLog
from kahvehane.runtime.database import Database, Transaction
from kahvehane_projections.rewards.entries import annul, enter


class Ledger:
    """The projection of ratings and çekirdek."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._results = ResultLog(bus)

    async def catch_up(self, until: int | None = None) -> None:
        until = await self._results.length() if until is None else until
        while True:
            [(position,)] = await self._database.rows("SELECT sequence FROM position")
            if not (batch := await self._results.after(position, until)):
                return
            async with self._database.transaction() as transaction:
                move_on = "UPDATE position SET sequence = %s WHERE sequence = %s RETURNING sequence"
                if await transaction.rows(move_on, max(batch), position):  # else another replica was first
                    await _fold(transaction, batch)


async def _fold(transaction: Transaction, batch: dict[int, Result | Annulment]) -> None:
    results: dict[int, Result] = {}
    for sequence, each in batch.items():
        if isinstance(each, Result):
            results[sequence] = each
        else:
            await enter(transaction, results)
            await annul(transaction, each)
            results = {}
    await enter(transaction, results)
