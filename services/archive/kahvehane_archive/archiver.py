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

from msgspec import DecodeError

from kahvehane import installed
from kahvehane.bus import Bus
from kahvehane.ids import SPELLING, TableId
from kahvehane.log.commit import Commit, NewerFormat, read_commit
from kahvehane.log.consumer import passed_by_all
from kahvehane.log.fold import replay
from kahvehane.log.pull import scan
from kahvehane.log.purging import purge, tables_in
from kahvehane.log.results import ResultLog
from kahvehane.log.shards import shards_of
from kahvehane.log.snapshot import UnreadableSnapshot, is_of_another_version, read_snapshot
from kahvehane.log.streams import read_last, stream_of, subject_of, table_at
from kahvehane.log.tables import joined
from kahvehane_archive.files import DamagedFile, as_lines, name_for, pack, unpack
from kahvehane_archive.index import add_file
from kahvehane_archive.reader import ArchiveReader

FILE_BYTES = 32 * 1024 * 1024
"""Before compression."""
_ASKED_AT_ONCE = 5000

_ENDED = "SELECT DISTINCT table_id FROM projections.seats WHERE table_id = ANY(%s) AND ended_at <= %s"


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

    async def run(self) -> None:
        await self._require_the_same_store()
        await self._purge_what_is_indexed()
        for shard in await shards_of(self._bus):
            by_kind: defaultdict[str, dict[str, int]] = defaultdict(dict)
            for table, sequence in (await self._due_in(shard)).items():
                by_kind[TableId.parse(table).kind][table] = sequence
            # Correspondence tables stay for weeks, and their commits need not be read for the others' sake.
            for kind, heads in by_kind.items():
                await self._archive_tables(shard, kind, heads)

    async def _require_the_same_store(self) -> None:
        """Or a mistaken setting would put files where the site does not look for them."""
        known = {name for (name,) in await self._archive.index.rows("SELECT name FROM files LIMIT 3")}
        faults = []
        for name in known:
            try:
                await self._archive.store.read_part(name, 0, 1)
            except DamagedFile as fault:
                faults.append(fault)
        if faults and len(faults) == len(known):
            raise DamagedFile(f"{faults[0]}; is that the site's archive_url?")

    async def _due_in(self, shard: int) -> dict[str, int]:
        """Each with the sequence of its last commit."""
        passed = await passed_by_all(self._bus, stream_of(shard))
        tables = [each for each in await tables_in(self._bus, shard) if SPELLING.fullmatch(each)]
        due = {}
        for first in range(0, len(tables), _ASKED_AT_ONCE):
            for (table,) in await self._archive.index.rows(
                _ENDED, tables[first : first + _ASKED_AT_ONCE], self._cutoff
            ):
                stored = await read_last(self._bus, stream_of(shard), subject_of(TableId.parse(table)))
                if stored and stored.seq <= passed and await ResultLog(self._bus).has(table):
                    due[table] = stored.seq
        return due

    async def _archive_tables(self, shard: int, kind: str, heads: dict[str, int]) -> None:
        lines: dict[str, bytes] = {}
        size = 0
        async for table, stored in self._whole_tables(shard, kind, heads):
            if commits := await self._ready(table, stored):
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
        async with aclosing(scan(self._bus, stream_of(shard), f"table.{shard}.*.{kind}.*")) as batches:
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
        """Only if its events give its snapshot again, since the snapshot is not kept."""
        table_id = TableId.parse(table)
        try:
            commits = list(map(read_commit, stored))
            if commits[-1].at > self._cutoff or commits[-1].wake is not None:
                return None
            if commits[0].version > 1:  # it got one more commit just as it was archived
                commits = joined(await self._archive.bare_commits(table_id), commits)
            if [(each.table, each.version) for each in commits] != [
                (table, n + 1) for n in range(len(commits))
            ]:
                raise ValueError("its commits do not count up from 1")
            game = installed.game(table_id.game)
            *_, folded = replay(game, commits)
            if not is_of_another_version(game, commits[-1]) and folded != read_snapshot(game, commits[-1]):
                raise ValueError("its last snapshot is not the fold of its events")
        except (DecodeError, LookupError, NewerFormat, UnreadableSnapshot, ValueError) as fault:
            self.done.left[table] = str(fault)
            return None
        self.done.turns += folded.table.turns
        return commits

    async def _store(self, shard: int, lines: dict[str, bytes], heads: dict[str, int]) -> None:
        data, blocks = await asyncio.to_thread(pack, lines)
        name = name_for(shard, datetime.now(UTC), data)
        await self._archive.store.write(name, data)
        await asyncio.to_thread(_verify, name, await self._archive.store.read(name), lines)
        await add_file(self._archive.index, name, blocks, heads)
        self.done.tables += len(lines)
        self.done.bytes += len(data)

    async def _purge_what_is_indexed(self) -> None:
        unpurged = await self._archive.unpurged()
        await purge(self._bus, unpurged)
        statement = "UPDATE tables SET unpurged_until = NULL WHERE table_id = ANY(%s)"
        await self._archive.index.rows(statement, list(unpurged))


def _verify(name: str, data: bytes, lines: dict[str, bytes]) -> None:
    read = {table: as_lines(commits) for _, tables in unpack(name, data) for table, commits in tables.items()}
    if read != lines:
        raise DamagedFile(f"the archive file {name} does not read back as it was written")
