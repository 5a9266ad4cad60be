"""Appending to a table's log, and reading it, whether JetStream or the archive holds it.

The archive's index decides which. What JetStream still holds of an archived table is ignored.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Collection
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

from msgspec import DecodeError, json

from kahvehane.config.installed import CONSUMERS
from kahvehane.log.archived_results import ResultArchive
from kahvehane.log.commit import Commit, read_commit
from kahvehane.log.endings import continues, contradicts, is_final, joined, offers_rematch
from kahvehane.log.fold import replay
from kahvehane.log.pull import BATCH, scan
from kahvehane.log.quorum import confirm_absent, confirm_leader
from kahvehane.log.results import Result, ResultLog
from kahvehane.log.shards import shards_of
from kahvehane.log.snapshot import Snapshot, UnreadableSnapshot, read_snapshot
from kahvehane.log.streams import (
    commits_in,
    commits_of,
    delta_subject_of,
    probe_write,
    read_last,
    read_next,
    stream_of,
    subject_of,
    table_at,
    write_after,
)
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.messaging.calls import Call
from kahvehane.table.game import AnyGame
from kahvehane.table.ids import TableId

_UNHEALTHY_AFTER_A_FAILURE_FOR = 3
_PROBE_WITHIN = 0.4  # less than the clock service waits for a referee's answer


ARCHIVED = 0
"""In place of a stream sequence."""
ARCHIVED_HEAD: Call[str, Commit | None] = Call(
    "projections.archived_head",
    str,
    Commit | None,  # type: ignore[arg-type]
    callers=["dice", "referee"],
)
ARCHIVED_AMONG = Call("projections.archived_among", list[str], set[str], callers=CONSUMERS)


class Archive(ResultArchive, Protocol):
    """Ended tables that have left JetStream. Their commits come with snapshots, as if they had not."""

    async def head(self, table: TableId) -> Commit | None: ...

    async def commits(self, table: TableId) -> list[Commit]: ...

    def tables_of(self, shard: int) -> AsyncIterator[list[Commit]]: ...

    async def among(self, tables: Collection[str]) -> set[str]:
        """Those that are archived, or were until their file was given up on."""


class StoredCommit(NamedTuple):
    table: str
    sequence: int
    data: bytes


class Head(NamedTuple):
    """A table's last commit, and the stream sequence that the next append must expect."""

    sequence: int
    commit: Commit


class TableLog:
    """The commits of all tables. Without an `archive`, it gets only an archived table's head, by a call."""

    def __init__(self, bus: Bus, archive: Archive | None = None) -> None:
        self._bus = bus
        self._archive = archive
        self._results = ResultLog(bus, archive)
        self._failed_at: dict[int, float] = {}
        """By shard, if its last append failed."""

    async def append(self, table: TableId, commit: Commit, after: int) -> Head:
        """Raises `Conflict` unless `after` is still the sequence of the table's head."""
        subject = delta_subject_of(table) if commit.is_delta else subject_of(table)
        try:
            sequence = await write_after(self._bus, subject, after, json.encode(commit), commits_of(table))
        except Unavailable:
            self._failed_at[table.shard] = time.monotonic()
            raise
        self._failed_at.pop(table.shard, None)
        return Head(sequence, commit)

    async def head(self, table: TableId) -> Head | None:
        if table.shard not in await shards_of(self._bus) and table.shard not in await shards_of(self._bus, 0):
            return None
        live, result = await asyncio.gather(self._last_stored(table), self._results.in_stream(str(table)))
        result = result or await self._archived_result(table, live)
        return await self._head_of_ended(table, live, result) if result else live

    async def _archived_result(self, table: TableId, live: Head | None) -> Result | None:
        if self._archive or not live:
            return await self._results.of(str(table))
        return await self._results.in_archive_if_it_answers(str(table), live.commit.at)

    async def _last_stored(self, table: TableId) -> Head | None:
        return await self._last_on(table.shard, commits_of(table))

    async def _last_on(self, shard: int, subject: str) -> Head | None:
        stored = await read_last(self._bus, stream_of(shard), subject)
        return Head(stored.seq, read_commit(stored.data)) if stored else None

    async def _head_of_ended(self, table: TableId, live: Head | None, result: Result) -> Head | None:
        """Only a table with a result can be archived, and so only its `live` head can be a remnant."""
        if self._archive:
            is_indexed = bool(await self._archive.among([str(table)]))
            archived = await self._archive.head(table) if is_indexed else None
            if is_indexed and not archived:
                return None
        elif live and is_final(live.commit, result):
            return live  # so that a table which ended today can be seen while projections are down
        else:
            archived = await ARCHIVED_HEAD.ask(self._bus, str(table))
        if archived:
            return live if live and continues(archived, live.commit) else Head(ARCHIVED, archived)
        if live and contradicts(live.commit, result):
            live = await self._last_stored(table)  # it may have ended between the two reads
        return None if not live or contradicts(live.commit, result) else live

    async def confirm_absent(self, table: TableId) -> None:
        """After `head` found nothing. Raises `Unavailable` if that may have come from an outdated leader."""
        if table.shard not in await shards_of(self._bus):
            return
        if await self.has_ended(table):  # its file is lost, and a remnant may be left
            await confirm_leader(self._bus, stream_of(table.shard))
        else:
            await confirm_absent(self._bus, stream_of(table.shard), commits_of(table))

    async def has_ended(self, table: TableId) -> bool:
        """Its result is kept for good, and is there before the table is archived."""
        return await self._results.has(str(table))

    async def is_known_to_have_ended(self, table: TableId) -> bool:
        """As `has_ended`, but it does not wait for projections to say so of an archived result."""
        name = str(table)
        return bool(await self._results.in_stream(name) or await self._results.in_archive_if_it_answers(name))

    async def has_opening(self, table: TableId) -> bool:
        """Whether JetStream holds its first commit."""
        first = await read_next(self._bus, stream_of(table.shard), commits_of(table), after=0)
        return first is not None and read_commit(first.data).version == 1

    async def last_checkpoint(self, table: TableId) -> Head | None:
        """In JetStream."""
        return await self._last_on(table.shard, subject_of(table))

    async def snapshot_at(self, game: AnyGame, commit: Commit) -> Snapshot[Any]:
        """The table as this commit left it: from the last checkpoint, or else from all events up to it."""
        with suppress(UnreadableSnapshot):
            return await self._fold_deltas(game, commit) if commit.is_delta else read_snapshot(game, commit)
        *_, folded = replay(game, await self._commits_until(commit))
        return folded

    async def _fold_deltas(self, game: AnyGame, last: Commit) -> Snapshot[Any]:
        checkpoint = await self.last_checkpoint(TableId.parse(last.table))
        if not checkpoint or checkpoint.commit.version > last.version:
            raise UnreadableSnapshot(f"the last checkpoint is not the one before commit {last.version}")
        snapshot = read_snapshot(game, checkpoint.commit)
        *_, folded = replay(game, await self._commits_until(last, checkpoint), snapshot)
        return folded

    async def _commits_until(self, last: Commit, after: Head | None = None) -> list[Commit]:
        """One by one, which needs no right to make a consumer."""
        table = TableId.parse(last.table)
        commits: list[Commit] = []
        sequence = after.sequence if after else 0
        first = after.commit.version + 1 if after else 1
        for version in range(first, last.version):
            stored = await read_next(self._bus, stream_of(table.shard), commits_of(table), sequence)
            if not stored or (commit := read_commit(stored.data)).version != version:
                raise LookupError(f"the log of {table} has no commit {version}")
            commits.append(commit)
            sequence = stored.seq
        return [*commits, last]

    async def history(self, table: TableId, seen_version: int = 0) -> AsyncIterator[Commit]:
        """Every commit, in order. This takes tens of milliseconds: keep it off the path of a move.

        Raises `Unavailable` if it ends before `seen_version`, as an outdated leader's may.
        """
        batches = scan(self._bus, stream_of(table.shard), commits_of(table))
        commits = [read_commit(message.data) async for batch in batches for message in batch]
        if self._archive and await self._archive.among([str(table)]):
            archived = await self._archive.commits(table)
            commits = joined(archived, commits) if archived else []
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
        async for messages in scan(self._bus, stream_of(shard), commits_in(shard), read.setdefault(shard, 0)):
            batch = [
                StoredCommit(table_at(each.subject), each.metadata.sequence.stream, each.data)
                for each in messages
            ]
            yield await self._without_remnants(batch)
            read[shard] = batch[-1].sequence

    async def _without_remnants(self, batch: list[StoredCommit]) -> list[StoredCommit]:
        if not self._archive:
            return batch
        archived = await self._archive.among({each.table for each in batch})
        return [
            each
            for each in batch
            if each.table not in archived or await follows_archive(self._archive, each.data)
        ]

    async def lengths(self) -> dict[int, int]:
        return {
            shard: (await self._bus.jetstream.stream_info(stream_of(shard))).state.last_seq
            for shard in await shards_of(self._bus)
        }

    async def stalled_shards(self) -> list[int]:
        """Those that cannot take an append just now."""
        shards = await shards_of(self._bus)
        has_results, *passed = await asyncio.gather(
            _answers_in_time(self._results.in_stream("probe")),  # which loading any table needs
            *map(self._probe, shards),
        )
        return [shard for shard, works in zip(shards, passed, strict=True) if not (works and has_results)]

    async def _probe(self, shard: int) -> bool:
        """Pass a write through the shard, storing nothing."""
        if (
            shard in self._failed_at
            and time.monotonic() < self._failed_at[shard] + _UNHEALTHY_AFTER_A_FAILURE_FOR
        ):
            return False  # only a real write can find a disk full
        return await _answers_in_time(probe_write(self._bus, f"delta.{shard}.probe"))


async def follows_archive(archive: Archive, data: bytes) -> bool:
    """Whether a message under an archived table's subject is a later commit of it, and no remnant."""
    try:
        commit = read_commit(data)
    except DecodeError:
        return False
    if not offers_rematch(commit):
        return False
    head = await archive.head(TableId.parse(commit.table))
    return head is not None and continues(head, commit)


async def _answers_in_time(request: Awaitable[object]) -> bool:
    try:
        async with asyncio.timeout(_PROBE_WITHIN):
            await request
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
