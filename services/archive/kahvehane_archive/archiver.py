"""Moving ended tables from JetStream to the archive.

The steps are: write a file, read it back, index it, purge its tables, and note the purge. After each of them
every commit can still be read, and a later run takes up whatever a killed one left.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass, field
from datetime import UTC, datetime

from kahvehane.config import installed
from kahvehane.log.commit import Commit, read_commit
from kahvehane.log.endings import counted_from_one, ends_as, joined
from kahvehane.log.fold import replay
from kahvehane.log.pull import scan
from kahvehane.log.purging import purge, tables_in
from kahvehane.log.results import ResultLog
from kahvehane.log.shards import shards_of
from kahvehane.log.snapshot import is_of_another_version, read_snapshot
from kahvehane.log.streams import commits_of, read_last, stream_of, table_at
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.outage import is_outage
from kahvehane.table.ids import SPELLING, TableId
from kahvehane_archive.consumers import ConsumerProgress
from kahvehane_archive.files import DamagedFile, as_lines, name_for, pack, unpack
from kahvehane_archive.index import add_file
from kahvehane_archive.reader import ArchiveReader

FILE_BYTES = 32 * 1024 * 1024
"""Before compression."""
_ASKED_AT_ONCE = 5000

# `results` is a moment later than `seats`, and has the tables whose log has lost its ending.
_ENDED = """
    SELECT table_id FROM (
        SELECT table_id, ended_at FROM projections.seats
        UNION ALL SELECT table_id, ended_at FROM projections.results
    ) AS ended
    WHERE table_id = ANY(%s) AND ended_at <= %s GROUP BY table_id
"""


@dataclass
class Archived:
    tables: int = 0
    turns: int = 0
    bytes: int = 0
    left: dict[str, str] = field(default_factory=dict)
    """The tables that are old enough and cannot be archived, each with the reason."""


class Archiver:
    """One run. Its caller holds the archive's lock."""

    def __init__(self, bus: Bus, archive: ArchiveReader, last_commit_before: int) -> None:
        self.done = Archived()
        self._bus = bus
        self._archive = archive
        self._cutoff = last_commit_before
        self._with_remnants: set[str] = set()
        """These are indexed and not purged, since what was derived from them must be mended first."""

    async def run(self) -> None:
        await self._require_the_same_store()
        await self._purge_what_is_indexed()
        for shard in await shards_of(self._bus):
            by_kind: defaultdict[str, dict[str, int]] = defaultdict(dict)
            consumers = await ConsumerProgress.of(self._bus, shard)
            for table, sequence in (await self._due_in(shard, consumers.reached)).items():
                by_kind[TableId.parse(table).kind][table] = sequence
            # Correspondence tables stay for weeks, and their commits need not be read for the others' sake.
            for kind, heads in by_kind.items():
                await self._archive_tables(shard, kind, heads, consumers)

    async def _require_the_same_store(self) -> None:
        """Or a mistaken setting would put files where the site does not look for them."""
        known = set(await self._archive.index.column("SELECT name FROM files LIMIT 3"))
        faults = []
        for name in known:
            try:
                await self._archive.store.read_part(name, 0, 1)
            except DamagedFile as fault:
                faults.append(fault)
        if faults and len(faults) == len(known):
            raise DamagedFile(f"{faults[0]}; is that the site's archive_url?")

    async def _due_in(self, shard: int, passed: int) -> dict[str, int]:
        """Each with the sequence of its last commit."""
        tables = [each for each in await tables_in(self._bus, shard) if SPELLING.fullmatch(each)]
        due = {}
        for first in range(0, len(tables), _ASKED_AT_ONCE):
            for table in await self._archive.index.column(
                _ENDED, tables[first : first + _ASKED_AT_ONCE], self._cutoff
            ):
                stored = await read_last(self._bus, stream_of(shard), commits_of(TableId.parse(table)))
                if stored and stored.seq <= passed and await ResultLog(self._bus).has(table):
                    due[table] = stored.seq
        return due

    async def _archive_tables(
        self, shard: int, kind: str, heads: dict[str, int], consumers: ConsumerProgress
    ) -> None:
        lines: dict[str, bytes] = {}
        size = 0
        async for table, stored in self._whole_tables(shard, kind, heads):
            if obstacle := await consumers.obstacle(stored, heads[table]):
                self.done.left[table] = obstacle
            elif commits := await self._ready(table, stored):
                lines[table] = as_lines(commits)
                size += len(lines[table])
            if size >= FILE_BYTES:
                await self._store(shard, lines, heads)
                lines = {}
                size = 0
        if lines:
            await self._store(shard, lines, heads)
        await self._purge_what_is_indexed()

    async def _whole_tables(
        self, shard: int, kind: str, heads: dict[str, int]
    ) -> AsyncIterator[tuple[str, list[bytes]]]:
        """One pass over the stream gives each table when its last commit has come."""
        last = max(heads.values())
        gathering = defaultdict(list)
        async with aclosing(scan(self._bus, stream_of(shard), f"*.{shard}.*.{kind}.*")) as batches:
            async for batch in batches:
                for message in batch:
                    table = table_at(message.subject)
                    sequence = message.metadata.sequence.stream
                    if sequence <= heads.get(table, 0):
                        gathering[table].append(message.data)
                    if sequence == heads.get(table):
                        yield table, gathering.pop(table)
                    if sequence >= last:
                        return

    async def _ready(self, table: str, stored: list[bytes]) -> list[Commit] | None:
        """Whatever is wrong with one table, the others go on."""
        try:
            return await self._checked(TableId.parse(table), list(map(read_commit, stored)))
        except Exception as fault:
            if is_outage(fault):
                raise
            self.done.left[table] = str(fault) or repr(fault)
            return None

    async def _checked(self, table: TableId, stored: list[Commit]) -> list[Commit] | None:
        """Only if its events give its snapshot again, since the snapshot is not kept."""
        if await self._archive.among([str(table)]):
            archived = await self._archive.commits(table)
            commits = joined(archived, stored) if archived else []
            if len(commits) == len(archived):
                return None  # it is only a remnant
        else:
            # A backup of an earlier release can hold a whole table, and then its remnant.
            commits = counted_from_one(stored)
            if len(commits) < len(stored):
                self._with_remnants.add(str(table))
        last = commits[-1] if commits else None
        if last and (last.at > self._cutoff or _awaits_reveal(last)):
            return None
        result = await ResultLog(self._bus).of(str(table))
        if not (last and result and ends_as(commits, result)):
            raise ValueError("its commits do not lead from its opening to its result")
        game = installed.game(table.game)
        *_, folded = replay(game, commits)
        if not is_of_another_version(game, last) and folded != read_snapshot(game, last):
            raise ValueError("its last snapshot is not the fold of its events")
        self.done.turns += folded.table.turns
        return commits

    async def _store(self, shard: int, lines: dict[str, bytes], heads: dict[str, int]) -> None:
        data, blocks = await asyncio.to_thread(pack, lines)
        name = name_for(shard, datetime.now(UTC), data)
        await self._archive.store.write(name, data)
        await asyncio.to_thread(_verify, name, await self._archive.store.read(name), lines)
        to_purge = {table: heads[table] for table in lines if table not in self._with_remnants}
        await add_file(self._archive.index, name, blocks, to_purge)
        self.done.tables += len(lines)
        self.done.bytes += len(data)

    async def _purge_what_is_indexed(self) -> None:
        unpurged = await self._archive.unpurged()
        await purge(self._bus, unpurged)
        statement = "UPDATE tables SET unpurged_until = NULL WHERE table_id = ANY(%s)"
        await self._archive.index.rows(statement, list(unpurged))


def _awaits_reveal(commit: Commit) -> bool:
    return commit.wake == commit.time


def _verify(name: str, data: bytes, lines: dict[str, bytes]) -> None:
    read = {table: as_lines(commits) for _, tables in unpack(name, data) for table, commits in tables.items()}
    if read != lines:
        raise DamagedFile(f"the archive file {name} does not read back as it was written")
