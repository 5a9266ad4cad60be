"""Appending to a table's log, and reading it."""

import time
from collections.abc import AsyncIterator
from typing import NamedTuple

from msgspec import json
from nats.aio.msg import Msg

from kahvehane.bus import Bus, Unavailable
from kahvehane.ids import TableId
from kahvehane.log.commit import Commit, read_commit
from kahvehane.log.pull import scan
from kahvehane.log.shards import shards_of
from kahvehane.log.streams import knock, read_last, stream_of, subject_of, write_after

_DOUBTED_FOR = 3


class Head(NamedTuple):
    """A table's last commit, and the stream sequence that the next append must expect."""

    sequence: int
    commit: Commit


class TableLog:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._failed_at: dict[int, float] = {}
        """By shard, if its last append failed."""

    async def append(self, table: TableId, commit: Commit, after: int) -> Head:
        """Raises `Conflict` unless `after` is still the sequence of the table's head."""
        try:
            sequence = await write_after(self._bus, subject_of(table), after, json.encode(commit))
        except Unavailable:
            self._failed_at[table.shard] = time.monotonic()
            raise
        self._failed_at.pop(table.shard, None)
        return Head(sequence, commit)

    async def head(self, table: TableId) -> Head | None:
        if table.shard not in await shards_of(self._bus) and table.shard not in await shards_of(self._bus, 0):
            return None
        stored = await read_last(self._bus, stream_of(table.shard), subject_of(table))
        return Head(stored.seq, read_commit(stored.data)) if stored else None

    async def history(self, table: TableId) -> AsyncIterator[Commit]:
        """Every commit, in order. This takes tens of milliseconds: keep it off the path of a move."""
        async for batch in scan(self._bus, stream_of(table.shard), subject_of(table)):
            for message in batch:
                yield read_commit(message.data)

    async def everything(self, read: dict[int, int]) -> AsyncIterator[list[Msg]]:
        """Every table's commits, still encoded. `read` has how far each shard was read, and is kept up."""
        for shard in await shards_of(self._bus):
            async for batch in scan(self._bus, stream_of(shard), f"table.{shard}.>", read.get(shard, 0)):
                yield batch
                read[shard] = batch[-1].metadata.sequence.stream

    async def lengths(self) -> dict[int, int]:
        return {
            shard: (await self._bus.jetstream.stream_info(stream_of(shard))).state.last_seq
            for shard in await shards_of(self._bus)
        }

    async def probe(self) -> None:
        """Pass a write through every shard, storing nothing."""
        if any(time.monotonic() < at + _DOUBTED_FOR for at in self._failed_at.values()):
            raise Unavailable("an append has just failed")  # only a real write can find a disk full
        for shard in await shards_of(self._bus):
            await knock(self._bus, f"table.{shard}.probe")
