"""The one timer mechanism: each table's next wake-up, kept in PostgreSQL and sent as a tick."""

import asyncio
from collections.abc import Sequence

from msgspec import json
from prometheus_client import Gauge

from kahvehane.bus import Bus
from kahvehane.ids import TableId
from kahvehane.log.consumer import Delivery, latest
from kahvehane.messages.referee import Tick, referee_of
from kahvehane.playtime import PlayTime
from kahvehane.runtime.database import Database
from kahvehane.runtime.outage import persistently

LOOK_EVERY = 0.2
TICKS_AT_ONCE = 500
OVERDUE_AFTER = 30_000

OVERDUE = Gauge("kahvehane_overdue_tables", "Tables whose wake-up has been unanswered for 30 s")

_NOTE = """
    INSERT INTO wakeups (table_id, version, due)
    SELECT * FROM json_to_recordset(%s::json) AS wakeup (id text, version integer, due bigint)
    ON CONFLICT (table_id) DO UPDATE SET version = excluded.version, due = excluded.due, sent_at = NULL
    WHERE excluded.version > wakeups.version
"""
# A tick can be lost, so it is sent every second until a later commit replaces the wake-up.
_CLAIM = """
    UPDATE wakeups SET sent_at = now() WHERE table_id IN (
        SELECT table_id FROM wakeups
        WHERE due <= %s AND (sent_at IS NULL OR sent_at <= now() - interval '1 second')
        ORDER BY due LIMIT %s FOR UPDATE SKIP LOCKED
    ) RETURNING table_id
"""


class Wakeups:
    def __init__(self, database: Database, bus: Bus, playtime: PlayTime) -> None:
        self._database = database
        self._bus = bus
        self._playtime = playtime

    async def note(self, batch: Sequence[Delivery]) -> None:
        commits = latest(each.commit for each in batch)
        for commit in commits:
            referee_of(TableId.parse(commit.table).game)  # refuses a wake-up that could never be sent
        wakeups = [{"id": each.table, "version": each.version, "due": each.wake} for each in commits]
        await self._database.rows(_NOTE, json.encode(wakeups).decode())

    async def keep_ticking(self) -> None:
        while True:
            if await persistently(self._tick) < TICKS_AT_ONCE:
                await asyncio.sleep(LOOK_EVERY)

    async def count_overdue(self) -> None:
        query = "SELECT count(*) FROM wakeups WHERE due < %s"
        OVERDUE.set((await self._database.rows(query, self._playtime.now().time - OVERDUE_AFTER))[0][0])

    async def _tick(self) -> int:
        now = self._playtime.now().time
        due = await self._database.rows(_CLAIM, now, TICKS_AT_ONCE)
        for (table,) in due:
            await referee_of(TableId.parse(table).game).tick.tell(self._bus, Tick(table, now))
        return len(due)
