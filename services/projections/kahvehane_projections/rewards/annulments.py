"""Annulling matches for a moderator. Each becomes an entry of its own in the results stream."""

from contextlib import suppress

from kahvehane.contracts.rewards import AnnulmentRequest
from kahvehane.log.archived_results import ResultArchive
from kahvehane.log.results import Annulment, ResultLog
from kahvehane.log.streams import Conflict
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import Database
from kahvehane_projections.rewards.ledger import Ledger

AT_ONCE = 50

_GAINED_BY = """
    SELECT table_id FROM shares JOIN results USING (sequence)
    WHERE player = %s AND rating IS NOT NULL AND (won OR change > 0) AND shares.ended_at <= %s
      AND coalesce(%s, '') <> ALL(players)
    ORDER BY sequence LIMIT %s
"""
_NOT_ANNULLED = "SELECT table_id FROM results WHERE table_id = %s AND why IS DISTINCT FROM 'annulled'"


class Annulments:
    """The handler for annulments."""

    def __init__(self, database: Database, bus: Bus, archive: ResultArchive) -> None:
        self._database = database
        self._results = ResultLog(bus, archive)
        self._ledger = Ledger(database, bus, archive)

    async def annul_some(self, call: AnnulmentRequest) -> int:
        await self._ledger.catch_up()
        if call.table:
            tables = await self._database.column(_NOT_ANNULLED, call.table)
        else:
            tables = await self._database.column(_GAINED_BY, call.player, call.at, call.moderator, AT_ONCE)
        results = [result for table in tables if (result := await self._results.of(table))]
        for result in results:
            with suppress(Conflict):  # a copy of this call was first
                await self._results.annul(Annulment(result, call.at))
        return len(results)
