"""Appending to a table's log, and reading it."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import json
from nats.js.api import AckPolicy, ConsumerConfig

from kahvehane.bus import Bus, Unavailable
from kahvehane.ids import TableId
from kahvehane.log.commit import Commit, read_commit
from kahvehane.log.pull import pulling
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
        stream = stream_of(table.shard)
        config = ConsumerConfig(
            filter_subject=subject_of(table),
            ack_policy=AckPolicy.NONE,
            mem_storage=True,
            inactive_threshold=30,
        )
        consumer = await self._bus.jetstream.add_consumer(stream, config)
        try:
            version = 0
            async with pulling(self._bus, stream, consumer.name) as pull:
                while version < (consumer.num_pending or 0):
                    commits = [read_commit(message.data) for message in await pull()]
                    if not commits or commits[0].version != version + 1:
                        raise Unavailable(f"reading {table} was interrupted")
                    version = commits[-1].version
                    for commit in commits:
                        yield commit
        finally:
            await self._bus.jetstream.delete_consumer(stream, consumer.name)

    async def probe(self) -> None:
        """Pass a write through every shard. It expects a message that never exists, so nothing is stored."""
        for shard in SHARDS:
            with suppress(Conflict):
                await write_after(self._bus, f"table.{shard}.probe", 1, b"")
