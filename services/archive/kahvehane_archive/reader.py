"""Reading archived tables, through the index in PostgreSQL."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING

from kahvehane.config import installed
from kahvehane.log.archived_results import ArchivedEntry
from kahvehane.log.commit import Commit, NewerFormat
from kahvehane.log.fold import with_snapshots
from kahvehane.log.results import READ_AT_ONCE
from kahvehane.runtime.database import Database
from kahvehane.table.ids import TableId
from kahvehane_archive.files import DamagedFile, unpack

if TYPE_CHECKING:
    from kahvehane_archive.store import Store

_HEADS_KEPT = 1000

_PLACE = "SELECT file, start, length FROM tables WHERE table_id = %s"
_AMONG = """
    SELECT table_id FROM tables WHERE table_id = ANY(%(tables)s)
    UNION ALL SELECT table_id FROM forgotten WHERE table_id = ANY(%(tables)s)
"""
_UNPURGED = "SELECT table_id, unpurged_until FROM tables WHERE unpurged_until IS NOT NULL"
_RESULT = "SELECT data FROM result_entries WHERE subject = %s ORDER BY sequence LIMIT 1"
_RESULTS = "SELECT * FROM result_entries WHERE sequence > %s ORDER BY sequence LIMIT %s"


def _stop(fault: DamagedFile) -> None:
    raise fault


class ArchiveReader:
    """The kernel's `Archive`. `on_damage` hears of each bad file that a reading of everything meets."""

    def __init__(self, index: Database, url: str, on_damage: Callable[[DamagedFile], None] = _stop) -> None:
        self.index = index
        self._url = url
        self._on_damage = on_damage
        self._heads: OrderedDict[tuple[TableId, str], Commit] = OrderedDict()

    @cached_property
    def store(self) -> "Store":
        from kahvehane_archive.store import Store  # its library is large, and a young site never needs it

        if not self._url:
            raise DamagedFile("there are archived tables, and KAHVEHANE_ARCHIVE_URL is not set")
        return Store(self._url)

    async def commits(self, table: TableId) -> list[Commit]:
        return _with_snapshots(await self.bare_commits(table))

    async def bare_commits(self, table: TableId) -> list[Commit]:
        """Without snapshots. It is empty if the table is not archived."""
        for name, start, length in await self.index.rows(_PLACE, str(table)):
            for _, tables in unpack(name, await self.store.read_part(name, start, length)):
                if str(table) in tables:
                    return tables[str(table)]
            raise DamagedFile(f"the archive file {name} is damaged: it lacks {table}")
        return []

    async def head(self, table: TableId) -> Commit | None:
        """A page and its socket ask for it again and again, so the latest are kept."""
        if not (files := await self.index.column(_PLACE, str(table))):
            return None
        key = table, files[0]
        head = self._heads[key] = self._heads.get(key) or (await self.commits(table))[-1]
        self._heads.move_to_end(key)
        if len(self._heads) > _HEADS_KEPT:
            self._heads.popitem(last=False)
        return head

    async def tables_of(self, shard: int) -> AsyncIterator[list[Commit]]:
        """A table that was archived twice is given from its later file."""
        for name in await self.index.column("SELECT name FROM files WHERE shard = %s ORDER BY name", shard):
            own = set(await self.tables_in(name))
            try:
                for _, tables in unpack(name, await self.store.read(name)):
                    for table in filter(own.__contains__, tables):
                        yield _with_snapshots_if_possible(tables[table])
                    await asyncio.sleep(0)
            except DamagedFile as fault:
                self._on_damage(fault)

    async def result_on(self, subject: str) -> bytes | None:
        return next(iter(await self.index.column(_RESULT, subject)), None)

    async def results_after(self, position: int) -> list[ArchivedEntry]:
        entries = await self.index.objects(ArchivedEntry, _RESULTS, position, READ_AT_ONCE)
        return [each for expected, each in enumerate(entries, position + 1) if each.sequence == expected]

    async def is_empty(self) -> bool:
        return not await self.index.rows("SELECT 1 FROM files LIMIT 1")

    async def tables_in(self, file: str) -> list[str]:
        return await self.index.column("SELECT table_id FROM tables WHERE file = %s", file)

    async def among(self, tables: Collection[str]) -> set[str]:
        return set(await self.index.column(_AMONG, tables=list(tables)))

    async def forgotten(self) -> set[str]:
        return set(await self.index.column("SELECT table_id FROM forgotten"))

    async def unpurged(self) -> dict[str, int]:
        """Tables that are indexed and not yet purged, each with its last archived commit's sequence."""
        return dict(await self.index.rows(_UNPURGED))


def _with_snapshots_if_possible(commits: list[Commit]) -> list[Commit]:
    """A table that cannot be folded, as when its game is uninstalled, must not stop a reading of all."""
    try:
        return _with_snapshots(commits)
    except NewerFormat:
        raise
    except Exception:
        return commits


def _with_snapshots(commits: list[Commit]) -> list[Commit]:
    return with_snapshots(installed.game(TableId.parse(commits[0].table).game), commits) if commits else []
