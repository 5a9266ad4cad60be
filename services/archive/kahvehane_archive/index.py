"""Changing the index. It is derived from the files, and `adopt_files` derives it again."""

from collections.abc import Mapping, Sequence

from msgspec import json

from kahvehane.bus import Bus
from kahvehane.ids import TableId
from kahvehane.log.results import ResultLog
from kahvehane.log.tables import TableLog
from kahvehane.runtime.database import Database
from kahvehane_archive.files import NAME, Block, unpack
from kahvehane_archive.reader import ArchiveReader

_ADD_TABLES = """
    INSERT INTO tables SELECT added->>0, %s, (added->>1)::integer, (added->>2)::integer, (added->>3)::bigint
    FROM json_array_elements(%s::json) AS added
    ON CONFLICT (table_id) DO UPDATE SET
        file = excluded.file, start = excluded.start, length = excluded.length,
        unpurged_until = excluded.unpurged_until
"""


async def add_file(index: Database, name: str, blocks: Sequence[Block], sequences: Mapping[str, int]) -> None:
    """`sequences` has each table that JetStream still holds, with its last archived commit's sequence."""
    named = NAME.fullmatch(name)
    assert named
    rows = [
        (table, block.start, block.length, sequences.get(table)) for block in blocks for table in block.tables
    ]
    await index.write(
        ("INSERT INTO files VALUES (%s, %s) ON CONFLICT DO NOTHING", [(name, int(named["shard"]))]),
        (_ADD_TABLES, [(name, json.encode(rows).decode())]),
    )


async def adopt_files(archive: ArchiveReader, bus: Bus) -> int:
    """Index the tables that only an unknown file holds, as after the loss of PostgreSQL. Returns how many."""
    known = {name for (name,) in await archive.index.rows("SELECT name FROM files")}
    adopted = 0
    for name in reversed(await archive.store.names()):
        if name not in known:
            blocks = [block for block, _ in unpack(name, await archive.store.read(name))]
            wanted = [
                block._replace(tables=[each for each in block.tables if await _is_lost(archive, bus, each)])
                for block in blocks
            ]
            if count := sum(len(block.tables) for block in wanted):
                await add_file(archive.index, name, wanted, sequences={})
                adopted += count
    return adopted


async def _is_lost(archive: ArchiveReader, bus: Bus, table: str) -> bool:
    """A file may also be left by a killed archiver, or by the site that this one was restored from."""
    if await archive.index.rows("SELECT 1 FROM tables WHERE table_id = %s", table):
        return False
    return bool(await ResultLog(bus).of(table)) and not await TableLog(bus).has_opening(TableId.parse(table))
