"""Appending to a table's log, and reading it."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import json
from nats.aio.msg import Msg

from kahvehane.bus import Bus
from kahvehane.ids import TableId
from kahvehane.log.commit import Commit, read_commit
from kahvehane.log.pull import scan
from kahvehane.log.streams import SHARDS, Conflict, read_last, stream_of, subject_of, write_after


class Head(NamedTuple):
    """A table's last commit, and the stream sequence that the next append must expect."""

    sequence: int
    commit: Commit


class TableLog:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def append(self, table: TableId, commit: Commit, after: int) -> Head:
        """Raises `Conflict` unless `after` is still the sequence of the table's head."""
        return Head(await write_after(self._bus, subject_of(table), after, json.encode(commit)), commit)

    async def head(self, table: TableId) -> Head | None:
        if table.shard not in SHARDS:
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
        for shard in SHARDS:
            async for batch in scan(self._bus, stream_of(shard), f"table.{shard}.>", read.get(shard, 0)):
                yield batch
                read[shard] = batch[-1].metadata.sequence.stream

    async def lengths(self) -> dict[int, int]:
        return {
            shard: (await self._bus.jetstream.stream_info(stream_of(shard))).state.last_seq
            for shard in SHARDS
        }

    async def probe(self) -> None:
        """Pass a write through every shard. It expects a message that never exists, so nothing is stored."""
        for shard in SHARDS:
            with suppress(Conflict):
                await write_after(self._bus, f"table.{shard}.probe", 1, b"")
