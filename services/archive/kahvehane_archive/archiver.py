"""Moving ended tables from JetStream to the archive.

The steps are: write a file, read it back, index it, purge its tables, and note the purge. After each of them
every commit can still be read, and a later run takes up whatever a killed one left.
Any number of archivers may run. Each works on one shard at a time, under its lease.
"""

import asyncio
import random
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from datetime import UTC, datetime

from kahvehane.config import installed
from kahvehane.log.commit import Commit, read_commit
from kahvehane.log.endings import counted_from_one, ends_as, joined
from kahvehane.log.fold import replay
from kahvehane.log.purging import purge, tables_in
from kahvehane.log.results import ResultLog
from kahvehane.log.shards import shards_of
from kahvehane.log.snapshot import is_of_another_version, read_snapshot
from kahvehane.log.streams import commits_of, read_last, stream_of
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.outage import is_outage
from kahvehane.table.ids import SPELLING, TableId
from kahvehane_archive.consumers import ConsumerProgress
from kahvehane_archive.files import DamagedFile, as_lines, name_for, pack, unpack
from kahvehane_archive.gathering import whole_tables
from kahvehane_archive.index import add_file
from kahvehane_archive.locks import Lease, attempts, lease_on, step, until_log_is_free
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.remnants import find_remnants

_ASKED_AT_ONCE = 5000
_PURGE_STEP_SECONDS = 1

# `results` is a moment later than `seats`, and has the tables whose log has lost its ending.
_ENDED = """
    SELECT table_id FROM (
        SELECT table_id, ended_at FROM projections.seats
        UNION ALL SELECT table_id, ended_at FROM projections.results
    ) AS ended
    WHERE table_id = ANY(%s) AND ended_at <= %s GROUP BY table_id
"""
_NOTE_PURGE = "UPDATE tables SET unpurged_until = NULL WHERE table_id = ANY(%s)"


@dataclass
class Archived:
    tables: int = 0
    turns: int = 0
    bytes: int = 0
    left: dict[str, str] = field(default_factory=dict)
    """The tables that are old enough and cannot be archived, each with the reason."""
    remnants: list[str] = field(default_factory=list)
    """Archived tables that are back in JetStream, and must be mended."""


class Archiver:
    """One run over the shards."""

    def __init__(self, bus: Bus, archive: ArchiveReader, last_commit_before: int) -> None:
        self.done = Archived()
        self._bus = bus
        self._archive = archive
        self._results = ResultLog(bus, archive)
        self._cutoff = last_commit_before
        self._with_remnants: set[str] = set()
        """These are indexed and not purged, since what was derived from them must be mended first."""

    async def run(self, wait: bool = True) -> None:
        """With `wait`, it comes back to a shard that another archiver has. Without, it leaves that out."""
        await self._require_the_same_store()
        shards = await shards_of(self._bus)
        remaining = random.sample(shards, len(shards))  # so that a shard which fails hides no other for long
        async for _ in attempts():
            remaining = [shard for shard in remaining if not await self._try_shard(shard)]
            if not (wait and remaining):
                return

    async def _try_shard(self, shard: int) -> bool:
        async with lease_on(self._archive.index, f"shard {shard}") as lease:
            if lease:
                await self._archive_shard(shard, lease)
            return lease is not None

    async def _archive_shard(self, shard: int, lease: Lease) -> None:
        await until_log_is_free(self._archive.index, lease)
        await self._purge_what_is_indexed(shard, lease)
        consumers = await ConsumerProgress.of(self._bus, shard)
        tables = [each for each in await tables_in(self._bus, shard) if SPELLING.fullmatch(each)]
        by_kind: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for first in range(0, len(tables), _ASKED_AT_ONCE):
            await lease.renew()
            some = tables[first : first + _ASKED_AT_ONCE]
            self.done.remnants += await find_remnants(self._bus, self._archive, some)
            for table, sequence in (await self._due_among(some, consumers.reached, lease)).items():
                by_kind[TableId.parse(table).kind][table] = sequence
        # Correspondence tables stay for weeks, and their commits need not be read for the others' sake.
        for kind, heads in by_kind.items():
            await self._archive_tables(shard, kind, heads, consumers, lease)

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

    async def _due_among(self, tables: list[str], passed: int, lease: Lease) -> dict[str, int]:
        """Each with the sequence of its last commit."""
        due = {}
        for name in await self._archive.index.column(_ENDED, tables, self._cutoff):
            await lease.renew()
            table = TableId.parse(name)
            stored = await read_last(self._bus, stream_of(table.shard), commits_of(table))
            if stored and stored.seq <= passed:
                due[name] = stored.seq
        return due

    async def _archive_tables(
        self, shard: int, kind: str, heads: dict[str, int], consumers: ConsumerProgress, lease: Lease
    ) -> None:
        async for tables in whole_tables(self._bus, shard, kind, heads, lease):
            lines = {}
            for table, stored in tables.items():
                await lease.renew()
                if obstacle := await consumers.obstacle(stored, heads[table]):
                    self.done.left[table] = obstacle
                elif commits := await self._ready(table, stored):
                    lines[table] = as_lines(commits)
            if lines:
                await self._store(shard, lines, heads, lease)
                await self._purge_what_is_indexed(shard, lease)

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
        result = await self._results.of(str(table))
        if not (result or await self._results.has(str(table))):
            return None  # it is about to be published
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
                self.done.remnants.append(str(table))
        last = commits[-1] if commits else None
        if last and (last.at > self._cutoff or _awaits_reveal(last)):
            return None
        if not (last and result and ends_as(commits, result)):
            raise ValueError("its commits do not lead from its opening to its result")
        game = installed.game(table.game)
        *_, folded = replay(game, commits)
        if not is_of_another_version(game, last) and folded != read_snapshot(game, last):
            raise ValueError("its last snapshot is not the fold of its events")
        self.done.turns += folded.table.turns
        return commits

    async def _store(self, shard: int, lines: dict[str, bytes], heads: dict[str, int], lease: Lease) -> None:
        data, blocks = await asyncio.to_thread(pack, lines)
        name = name_for(shard, datetime.now(UTC), data)
        await self._archive.store.write(name, data)
        await asyncio.to_thread(_verify, name, await self._archive.store.read(name), lines)
        to_purge = {table: heads[table] for table in lines if table not in self._with_remnants}
        async with step(self._archive.index, lease) as transaction:
            await add_file(transaction, name, blocks, to_purge)
        self.done.tables += len(lines)
        self.done.bytes += len(data)

    async def _purge_what_is_indexed(self, shard: int, lease: Lease) -> None:
        unpurged = await self._archive.unpurged()
        own = (each for each in unpurged if each.startswith(f"{shard}-"))
        waiting = deque(sorted(own, key=unpurged.__getitem__))
        while waiting:
            async with step(self._archive.index, lease) as transaction:
                purged = []
                deadline = time.monotonic() + _PURGE_STEP_SECONDS
                while waiting and time.monotonic() < deadline:
                    table = waiting.popleft()
                    await purge(self._bus, {table: unpurged[table]})
                    purged.append(table)
                await transaction.rows(_NOTE_PURGE, purged)


def _awaits_reveal(commit: Commit) -> bool:
    return commit.wake == commit.time


def _verify(name: str, data: bytes, lines: dict[str, bytes]) -> None:
    read = {table: as_lines(commits) for _, tables in unpack(name, data) for table, commits in tables.items()}
    if read != lines:
        raise DamagedFile(f"the archive file {name} does not read back as it was written")
