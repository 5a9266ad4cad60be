"""Each table's next wake-up, kept in PostgreSQL and sent as a tick."""

import asyncio
from collections.abc import Sequence

from msgspec import json
from prometheus_client import Gauge

from kahvehane.config import installed
from kahvehane.config.lifetimes import ENDED_TABLE
from kahvehane.contracts.referee import Tick, referee_of
from kahvehane.log.checkpoints import EARLIEST_TICK
from kahvehane.log.consumer import Delivery, latest
from kahvehane.log.playtime import PlayTime
from kahvehane.log.shards import shards_of
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.database import Database
from kahvehane.table.ids import TableId, clock_of
from kahvehane.telemetry.metrics import registry_of

POLL_EVERY = 0.2
TICKS_AT_ONCE = 500
OVERDUE_AFTER = 30_000

OVERDUE = Gauge(
    "kahvehane_overdue_tables",
    "Tables whose wake-up has been unanswered for at least 30 s",
    registry=registry_of("clock"),
)

_NOTE = """
    INSERT INTO wakeups (table_id, version, due)
    SELECT * FROM json_to_recordset(%s::json) AS wakeup (id text, version integer, due bigint)
    ON CONFLICT (table_id) DO UPDATE
    SET version = excluded.version, due = excluded.due, sent_at = NULL, noted_at = now()
    WHERE excluded.version > wakeups.version
"""
_CLOCKS = "json_to_recordset(%s::json) AS clock (shard text, game text, time bigint)"
_ON_CLOCK = "split_part(table_id, '-', 1) = clock.shard AND split_part(table_id, '-', 2) = clock.game"
# A tick can be lost, so it is sent every second until a later commit replaces the wake-up.
# One that was sent in the future shows that the wall clock has jumped back.
_CLAIM = f"""
    UPDATE wakeups SET sent_at = now() WHERE table_id = ANY(ARRAY(
        SELECT table_id FROM {_CLOCKS}, LATERAL (
            SELECT table_id FROM wakeups
            WHERE {_ON_CLOCK} AND due <= clock.time
              AND (sent_at IS NULL
                   OR sent_at NOT BETWEEN now() - interval '1 second' AND now() + interval '1 second')
            ORDER BY due LIMIT %s FOR UPDATE SKIP LOCKED
        ) AS due
    )) RETURNING table_id
"""
_OVERDUE = f"""
    SELECT sum((SELECT count(*) FROM wakeups WHERE {_ON_CLOCK} AND due < clock.time - %s))::bigint
    FROM {_CLOCKS}
"""


class Wakeups:
    """The table of wake-ups, and the loop that sends their ticks."""

    def __init__(self, database: Database, bus: Bus, playtime: PlayTime) -> None:
        self._database = database
        self._bus = bus
        self._playtime = playtime

    async def note(self, batch: Sequence[Delivery]) -> None:
        commits = latest(each.commit for each in batch)
        wakeups = [{"id": each.table, "version": each.version, "due": each.wake} for each in commits]
        await self._database.rows(_NOTE, json.encode(wakeups).decode())

    async def keep_ticking(self) -> None:
        while True:
            if await retry_on_outage(self._tick) < TICKS_AT_ONCE:
                await asyncio.sleep(POLL_EVERY)

    async def count_overdue(self) -> None:
        """After a delta, the wake-up that is noted here may be earlier than the table's own."""
        [overdue] = await self._database.column(_OVERDUE, EARLIEST_TICK + OVERDUE_AFTER, await self._clocks())
        OVERDUE.set(overdue)

    async def prune(self) -> None:
        await self._database.prune("wakeups", "due IS NULL AND noted_at < now() - %s", ENDED_TABLE)

    async def _tick(self) -> int:
        due = await self._database.column(_CLAIM, await self._clocks(), TICKS_AT_ONCE)
        for name in due:
            table = TableId.parse(name)
            tick = Tick(name, self._playtime.now(table.clock).time)
            await referee_of(table.game).tick.tell(self._bus, tick)
        return len(due)

    async def _clocks(self) -> str:
        """What each clock reads, as JSON."""
        readings = [
            {"shard": str(shard), "game": game, "time": self._playtime.now(clock_of(shard, game)).time}
            for shard in await shards_of(self._bus)
            for game in installed.game_names()
        ]
        return json.encode(readings).decode()
