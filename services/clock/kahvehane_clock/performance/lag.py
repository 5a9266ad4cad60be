"""Noting how far the consumers are behind. NATS is asked, since a consumer that is down reports nothing."""

from nats.js.errors import NotFoundError

from kahvehane.config.installed import CONSUMERS
from kahvehane.contracts.performance import MINUTE
from kahvehane.log.playtime import wall_time
from kahvehane.log.shards import shards_of
from kahvehane.log.streams import stream_of
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import Database

_NOTE = """
    INSERT INTO lag_minutes VALUES (%s, %s, %s)
    ON CONFLICT (minute) DO UPDATE SET commits = excluded.commits, consumer = excluded.consumer
    WHERE excluded.commits > lag_minutes.commits
"""


class LagRecorder:
    """Keeps each minute's largest lag."""

    EVERY = 10

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    async def record(self) -> None:
        try:
            commits, consumer = max([(await self._lag_of(name), name) for name in CONSUMERS])
        except NotFoundError:  # a consumer has yet to start on a new shard
            return
        await self._database.rows(_NOTE, wall_time() // MINUTE, commits, consumer)

    async def _lag_of(self, consumer: str) -> int:
        streams = map(stream_of, await shards_of(self._bus))
        states = [await self._bus.jetstream.consumer_info(stream, consumer) for stream in streams]
        return sum((each.num_pending or 0) + (each.num_ack_pending or 0) for each in states)
