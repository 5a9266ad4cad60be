"""Finding what a crash of NATS has brought back of archived tables, and what earlier releases made of it."""

from collections.abc import Collection
from contextlib import suppress
from itertools import chain

from msgspec import DecodeError

from kahvehane.log.commit import NewerFormat, read_commit
from kahvehane.log.endings import contradicts, ends_as
from kahvehane.log.purging import tables_in
from kahvehane.log.results import ResultLog
from kahvehane.log.shards import shards_of
from kahvehane.log.streams import commits_of, read_last, read_next, stream_of
from kahvehane.log.tables import follows_archive
from kahvehane.messaging.bus import Bus
from kahvehane.table.ids import SPELLING, TableId
from kahvehane_archive.files import DamagedFile, unpack
from kahvehane_archive.index import add_file
from kahvehane_archive.reader import ArchiveReader

_OLDEST_LOOKED_AT = 500
_OLDEST_ENDED = "SELECT table_id FROM projections.results WHERE table_id = ANY(%s) ORDER BY ended_at LIMIT %s"
# A second ending overwrote the first in `seats`, while the results stream kept the first.
_ENDED_TWICE = """
    SELECT DISTINCT table_id FROM files JOIN tables ON file = name
    JOIN projections.results USING (table_id) JOIN projections.seats USING (table_id)
    WHERE NOT is_checked AND seats.ended_at <> results.ended_at
"""


async def tables_in_jetstream(bus: Bus) -> list[str]:
    shards = [await tables_in(bus, shard) for shard in await shards_of(bus)]
    return [table for table in chain(*shards) if SPELLING.fullmatch(table)]


async def find_remnants(
    bus: Bus, archive: ArchiveReader, among: Collection[str] | None = None
) -> dict[str, int]:
    """The tables that were purged and are back, each with the last sequence to purge again."""
    archived = await archive.among(await tables_in_jetstream(bus) if among is None else among)
    remnants = {}
    for table in sorted(archived - (await archive.unpurged()).keys()):
        with suppress(DamagedFile, NewerFormat):  # whatever JetStream holds of it had better stay
            if sequence := await _end_of_remnant(bus, archive, TableId.parse(table)):
                remnants[table] = sequence
    return remnants


async def _end_of_remnant(bus: Bus, archive: ArchiveReader, table: TableId) -> int:
    """0 if it has none."""
    stream = stream_of(table.shard)
    last = await read_last(bus, stream, commits_of(table))
    if last and not await follows_archive(archive, last.data):
        return last.seq
    end = 0
    while stored := await read_next(bus, stream, commits_of(table), end):
        if await follows_archive(archive, stored.data):
            break
        end = stored.seq
    return end


async def find_unindexed_remnants(
    bus: Bus, archive: ArchiveReader, among: Collection[str] | None = None
) -> list[str]:
    """Tables that the index lacks, and whose last commit contradicts their result.

    They are never archived unless they are mended, so only those that ended longest ago are looked at.
    """
    tables = set(await tables_in_jetstream(bus) if among is None else among)
    unindexed = list(tables - await archive.among(tables))
    found = []
    for name in await archive.index.column(_OLDEST_ENDED, unindexed, _OLDEST_LOOKED_AT):
        table = TableId.parse(name)
        result = await ResultLog(bus, archive).of(name)
        stored = await read_last(bus, stream_of(table.shard), commits_of(table))
        with suppress(DecodeError, NewerFormat):
            if result and stored and contradicts(read_commit(stored.data), result):
                found.append(name)
    return found


async def find_archived_twice(archive: ArchiveReader) -> list[str]:
    """Tables that an earlier release let end a second time, and archived again with that ending."""
    return await archive.index.column(_ENDED_TWICE)


async def index_first_endings(bus: Bus, archive: ArchiveReader, tables: list[str]) -> set[str]:
    """Point each at the file in which it ends as its result says. Returns those that have such a file."""
    results = {table: result for table in tables if (result := await ResultLog(bus, archive).of(table))}
    found: set[str] = set()
    for name in await archive.index.column(
        "SELECT name FROM files WHERE shard IS NOT NULL ORDER BY name DESC"
    ):
        if found == results.keys():
            break
        with suppress(DamagedFile):  # `audit` names it
            for block, held in unpack(name, await archive.store.read(name)):
                if true := [each for each in held if each in results and ends_as(held[each], results[each])]:
                    await add_file(archive.index, name, [block._replace(tables=true)], sequences={})
                    found.update(true)
    return found


async def mark_files_checked(archive: ArchiveReader) -> None:
    await archive.index.rows("UPDATE files SET is_checked = true WHERE NOT is_checked")
