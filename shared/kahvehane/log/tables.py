"""Appending to a table's log, and reading it."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from msgspec import json
from nats.aio.msg import Msg

from kahvehane.bus import Bus, Unavailable
from kahvehane.ids import TableId
from kahvehane.log.commit import Commit, read_commit
from kahvehane.log.fold import replay
from kahvehane.log.pull import scan
from kahvehane.log.shards import shards_of
from kahvehane.log.snapshot import Snapshot, UnreadableSnapshot, read_snapshot
from kahvehane.log.streams import probe_write, read_last, read_next, stream_of, subject_of, write_after
from kahvehane.table.game import AnyGame

_UNHEALTHY_AFTER_A_FAILURE_FOR = 3
_PROBE_WITHIN = 0.4  # less than the clock service waits for a referee's answer


class Head(NamedTuple):
    """A table's last commit, and the stream sequence that the next append must expect."""

    sequence: int
    commit: Commit


class TableLog:
    """The commits of all tables."""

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

    async def snapshot_at(self, game: AnyGame, commit: Commit) -> Snapshot[Any]:
        """The table as this commit left it: from its snapshot, or else from the events up to it."""
        try:
            return read_snapshot(game, commit)
        except UnreadableSnapshot:
            *_, folded = replay(game, await self._commits_until(commit))
            return folded

    async def _commits_until(self, last: Commit) -> list[Commit]:
        """One by one, which needs no right to make a consumer."""
        table = TableId.parse(last.table)
        commits: list[Commit] = []
        sequence = 0
        while not commits or commits[-1].version < last.version:
            stored = await read_next(self._bus, stream_of(table.shard), subject_of(table), sequence)
            if not stored:
                raise LookupError(f"the log of {table} has no commit {last.version}")
            commits.append(read_commit(stored.data))
            sequence = stored.seq
        return commits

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

    async def stalled_shards(self) -> list[int]:
        """Those that cannot take an append just now."""
        shards = await shards_of(self._bus)
        passed = await asyncio.gather(*map(self._probe, shards))
        return [shard for shard, works in zip(shards, passed, strict=True) if not works]

    async def _probe(self, shard: int) -> bool:
        """Pass a write through the shard, storing nothing."""
        if (
            shard in self._failed_at
            and time.monotonic() < self._failed_at[shard] + _UNHEALTHY_AFTER_A_FAILURE_FOR
        ):
            return False  # only a real write can find a disk full
        try:
            async with asyncio.timeout(_PROBE_WITHIN):
                await probe_write(self._bus, f"table.{shard}.probe")
        except (Unavailable, TimeoutError):
            return False
        return True
