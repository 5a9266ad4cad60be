"""Changing the index. `adopt_files` derives it again from the files, but for the list of forgotten tables."""

from collections.abc import Mapping, Sequence

import structlog
from msgspec import DecodeError, json

from kahvehane.log.commit import Commit
from kahvehane.log.endings import counted_from_one, ends_as
from kahvehane.log.results import ResultLog
from kahvehane.log.tables import TableLog
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import Database, Transaction
from kahvehane.table.ids import TableId
from kahvehane_archive.files import TABLE_FILE, Block, DamagedFile, unpack
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.result_index import adopt_results

_ADD_TABLES = """
    INSERT INTO tables SELECT added->>0, %s, (added->>1)::integer, (added->>2)::integer, (added->>3)::bigint
    FROM json_array_elements(%s::json) AS added
    ON CONFLICT (table_id) DO UPDATE SET
        file = excluded.file, start = excluded.start, length = excluded.length,
        unpurged_until = excluded.unpurged_until
"""
_IN_USE = "SELECT name FROM files WHERE EXISTS (SELECT FROM tables WHERE file = name)"
_FORGET = "INSERT INTO forgotten SELECT unnest(%s::text[]) ON CONFLICT DO NOTHING"

log = structlog.get_logger()


async def add_file(
    index: Database | Transaction, name: str, blocks: Sequence[Block], sequences: Mapping[str, int]
) -> None:
    """`sequences` has each table that JetStream still holds, with its last archived commit's sequence."""
    named = TABLE_FILE.fullmatch(name)
    assert named
    rows = [
        (table, block.start, block.length, sequences.get(table)) for block in blocks for table in block.tables
    ]
    await index.write(
        ("INSERT INTO files VALUES (%s, %s, true) ON CONFLICT DO NOTHING", [(name, int(named["shard"]))]),
        (_ADD_TABLES, [(name, json.encode(rows).decode())]),
        ("DELETE FROM forgotten WHERE table_id = ANY(%s)", [([table for table, *_ in rows],)]),
    )


async def forget(index: Database, tables: Sequence[str], file: str | None = None) -> None:
    """Give up on these tables, and take the file out of the index."""
    await index.write((_FORGET, [(list(tables),)]), ("DELETE FROM files WHERE name = %s", [(file,)]))


async def adopt_files(archive: ArchiveReader, bus: Bus) -> int:
    """Index the tables that only an unknown file holds, as after the loss of PostgreSQL. Returns how many."""
    await adopt_results(archive, bus)  # first, since a table is adopted only if it ends as its result says
    known = set(await archive.index.column(_IN_USE))
    adopted = 0
    for name in reversed(await archive.store.names()):
        if name in known or not TABLE_FILE.fullmatch(name):
            continue
        try:
            blocks = list(unpack(name, await archive.store.read(name)))
        except DamagedFile as fault:  # it may have been forgotten for that
            log.warning("a file that the index lacks was passed over", cause=str(fault))
            continue
        wanted = [
            block._replace(tables=[each for each in tables if await _is_lost(archive, bus, tables[each])])
            for block, tables in blocks
        ]
        if count := sum(len(block.tables) for block in wanted):
            await add_file(archive.index, name, wanted, sequences={})
            adopted += count
    return adopted


async def is_whole_in_jetstream(bus: Bus, archive: ArchiveReader, table: str) -> bool:
    """For a table that has ended."""
    stored = TableLog(bus)
    table_id = TableId.parse(table)
    try:
        if not (await stored.has_opening(table_id) and (result := await ResultLog(bus, archive).of(table))):
            return False
        return ends_as(counted_from_one([commit async for commit in stored.history(table_id)]), result)
    except DecodeError:
        return False


async def _is_lost(archive: ArchiveReader, bus: Bus, commits: list[Commit]) -> bool:
    """A file may also be left by a killed archiver, or by the site that this one was restored from."""
    table = commits[0].table
    if await archive.index.rows("SELECT 1 FROM tables WHERE table_id = %s", table):
        return False
    result = await ResultLog(bus, archive).of(table)
    return (
        result is not None
        and ends_as(commits, result)
        and not await is_whole_in_jetstream(bus, archive, table)
    )
