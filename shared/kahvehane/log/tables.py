"""Appending to a table's log, and reading it, whether JetStream or the archive holds it."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Any, NamedTuple, Protocol

from msgspec import json

from kahvehane.bus import Bus, Unavailable
from kahvehane.calls import Call
from kahvehane.ids import TableId
from kahvehane.log.commit import Commit, read_commit
from kahvehane.log.fold import replay
from kahvehane.log.pull import BATCH, scan
from kahvehane.log.quorum import confirm_absent
from kahvehane.log.results import ResultLog
from kahvehane.log.shards import shards_of
from kahvehane.log.snapshot import Snapshot, UnreadableSnapshot, read_snapshot
from kahvehane.log.streams import (
    probe_write,
    read_last,
    read_next,
    stream_of,
    subject_of,
    table_at,
    write_after,
)
from kahvehane.table.game import AnyGame

_UNHEALTHY_AFTER_A_FAILURE_FOR = 3
_PROBE_WITHIN = 0.4  # less than the clock service waits for a referee's answer


ARCHIVED = 0
"""In place of a stream sequence."""
ARCHIVED_HEAD: Call[str, Commit | None] = Call("projections.archived_head", str, Commit | None)  # type: ignore[arg-type]


class Archive(Protocol):
    """Ended tables that have left JetStream. Their commits come with snapshots, as if they had not."""

    async def head(self, table: TableId) -> Commit | None: ...

    async def commits(self, table: TableId) -> list[Commit]: ...

    def tables_of(self, shard: int) -> AsyncIterator[list[Commit]]: ...

    async def unpurged(self) -> dict[str, int]:
        """Archived tables that JetStream may still hold, each with its last archived commit's sequence."""


class StoredCommit(NamedTuple):
    table: str
    sequence: int
    data: bytes


class Head(NamedTuple):
    """A table's last commit, and the stream sequence that the next append must expect."""

    sequence: int
    commit: Commit


def joined(archived: list[Commit], live: list[Commit]) -> list[Commit]:
    """A table can get one more commit, the offer of a rematch, just as it is being archived."""
    return [*archived, *(each for each in live if each.version > len(archived))]


class TableLog:
    """The commits of all tables. Without an `archive`, it gets only an archived table's head, by a call."""

    def __init__(self, bus: Bus, archive: Archive | None = None) -> None:
        self._bus = bus
        self._archive = archive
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
        if stored := await read_last(self._bus, stream_of(table.shard), subject_of(table)):
            return Head(stored.seq, read_commit(stored.data))
        if not await self.has_ended(table):
            return None
        asking = self._archive.head(table) if self._archive else ARCHIVED_HEAD.ask(self._bus, str(table))
        return Head(ARCHIVED, commit) if (commit := await asking) else None

    async def confirm_absent(self, table: TableId) -> None:
        """After `head` found nothing. Raises `Unavailable` if that may have come from an outdated leader."""
        if table.shard in await shards_of(self._bus):
            await confirm_absent(self._bus, stream_of(table.shard), subject_of(table))

    async def has_ended(self, table: TableId) -> bool:
        """Its result stays in JetStream for good, and is there before it is archived."""
        return await ResultLog(self._bus).has(str(table))

    async def has_opening(self, table: TableId) -> bool:
        """Whether JetStream holds its first commit."""
        first = await read_next(self._bus, stream_of(table.shard), subject_of(table), after=0)
        return first is not None and read_commit(first.data).version == 1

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

    async def history(self, table: TableId, seen_version: int = 0) -> AsyncIterator[Commit]:
        """Every commit, in order. This takes tens of milliseconds: keep it off the path of a move.

        Raises `Unavailable` if it ends before `seen_version`, as an outdated leader's may.
        """
        batches = scan(self._bus, stream_of(table.shard), subject_of(table))
        commits = [read_commit(message.data) async for batch in batches for message in batch]
        if self._archive and not (commits and commits[0].version == 1):
            commits = joined(await self._archive.commits(table), commits)
        if max((commit.version for commit in commits), default=0) < seen_version:
            raise Unavailable(f"reading {table} ended before its version {seen_version}")
        for commit in commits:
            yield commit

    async def everything(self, read: dict[int, int]) -> AsyncIterator[list[StoredCommit]]:
        """Every table's commits, still encoded. `read` has how far each shard was read, and is kept up.

        Nothing may be archived meanwhile.
        """
        for shard in await shards_of(self._bus):
            async for batch in self.of_shard(shard, read):
                yield batch

    async def of_shard(self, shard: int, read: dict[int, int]) -> AsyncIterator[list[StoredCommit]]:
        if self._archive and shard not in read:
            async for batch in _in_batches(self._archive.tables_of(shard)):
                yield batch
        also_archived = await self._archive.unpurged() if self._archive else {}
        async for messages in scan(
            self._bus, stream_of(shard), f"table.{shard}.>", read.setdefault(shard, 0)
        ):
            batch = [
                StoredCommit(table_at(each.subject), each.metadata.sequence.stream, each.data)
                for each in messages
            ]
            yield [each for each in batch if each.sequence > also_archived.get(each.table, 0)]
            read[shard] = batch[-1].sequence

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


async def _in_batches(tables: AsyncIterator[list[Commit]]) -> AsyncIterator[list[StoredCommit]]:
    batch: list[StoredCommit] = []
    async for commits in tables:
        batch += [StoredCommit(each.table, ARCHIVED, json.encode(each)) for each in commits]
        if len(batch) >= BATCH:
            yield batch
            batch = []
    if batch:
        yield batch
