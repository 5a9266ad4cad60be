"""Folding the results stream, strictly in order. The position is saved with the effect."""

import asyncio
from contextlib import suppress

import structlog
from nats.aio.msg import Msg

from kahvehane.bus import Bus
from kahvehane.log.commit import NewerFormat
from kahvehane.log.results import EVERY_RESULT, Annulment, Result, ResultLog
from kahvehane.log.streams import live
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.outage import retry_on_outage
from kahvehane_projections.rewards.entries import annul, enter

POLL_EVERY = 5
_BATCH_DELAY = 0.5  # after a fold, so that on a busy site one transaction serves many results

log = structlog.get_logger()


class Ledger:
    """The projection of ratings and çekirdek."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus
        self._results = ResultLog(bus)

    async def keep_folding(self) -> None:
        appended = asyncio.Event()

        async def hear(_message: Msg) -> None:
            appended.set()

        await self._bus.connection.subscribe(live(EVERY_RESULT), cb=hear)
        while True:
            appended.clear()
            try:
                await retry_on_outage(self.catch_up)
            except NewerFormat as newer:  # once that replica has moved the position on, this one goes on too
                log.warning("result left for an upgraded replica", cause=str(newer))
            await asyncio.sleep(_BATCH_DELAY)
            with suppress(TimeoutError):
                await asyncio.wait_for(appended.wait(), POLL_EVERY)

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
