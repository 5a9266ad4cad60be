"""Noting when the clocks stood still.

Play time says how long each clock has stood still in all, and the database has the last such reading. So an
outage in which nothing could be written, or nothing ran, is noted whole as soon as it can be.
"""

from psycopg.types.json import Jsonb

from kahvehane.config import installed
from kahvehane.log.playtime import PlayTime, wall_time
from kahvehane.log.shards import shards_of
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import Database
from kahvehane.table.ids import clock_of

_JOINED_WITHIN = 1000

_TAKE_ADJOINING = """
    WITH joined AS (DELETE FROM outages WHERE until >= %(since)s - %(within)s RETURNING *)
    SELECT least(%(since)s, min(since)), array_agg(DISTINCT game) FROM joined, unnest(games) AS game
"""
_KEEP_READING = """
    INSERT INTO stopped_time (by_clock) VALUES (%s)
    ON CONFLICT (only_row) DO UPDATE SET by_clock = excluded.by_clock
"""


class OutageRecorder:
    """Any number of replicas can run one."""

    EVERY = 1

    def __init__(self, database: Database, bus: Bus, playtime: PlayTime) -> None:
        self._database = database
        self._bus = bus
        self._playtime = playtime
        self._saved: dict[str, int] = {}

    async def record(self) -> None:
        shards = await shards_of(self._bus)
        games = {clock_of(shard, game): game for shard in shards for game in installed.game_names()}
        if self._saved == {clock: self._playtime.now(clock).stopped for clock in games}:
            return
        async with self._database.transaction() as transaction:
            await transaction.advisory_lock("outages")
            saved = await transaction.column("SELECT by_clock FROM stopped_time")
            if not saved and not self._playtime.running:  # a new site's start is no outage
                return
            await self._playtime.catch_up()  # another replica may have saved a later reading than ours
            now = wall_time()
            reading = {clock: self._playtime.now(clock).stopped for clock in games}
            if stopped := _increases(saved[0] if saved else {}, reading):
                since = now - max(stopped.values())
                [(since, earlier)] = await transaction.rows(
                    _TAKE_ADJOINING, since=since, within=_JOINED_WITHIN
                )
                affected = sorted({*(earlier or ()), *(games[clock] for clock in stopped)})
                await transaction.rows("INSERT INTO outages VALUES (%s, %s, %s)", since, now, affected)
            await transaction.rows(_KEEP_READING, Jsonb(reading))
        self._saved = reading


def _increases(before: dict[str, int], after: dict[str, int]) -> dict[str, int]:
    return {
        clock: total - before[clock] for clock, total in after.items() if total > before.get(clock, total)
    }
