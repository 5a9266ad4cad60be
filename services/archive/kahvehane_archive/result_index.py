"""Keeping the two copies of the archived results, their files and their rows, in step."""

import asyncio
from collections.abc import AsyncIterator, Sequence

from kahvehane.log.archived_results import ArchivedEntry, read_boundary
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import Transaction
from kahvehane_archive.files import DamagedFile
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.result_files import ResultFile, pack_results, result_files_among, unpack_results

_ADD_FILE = "INSERT INTO files VALUES (%s, NULL, true) ON CONFLICT DO NOTHING"
_ADD_ENTRIES = """
    INSERT INTO result_entries SELECT * FROM unnest(%b::bigint[], %b::text[], %b::bytea[])
    ON CONFLICT (sequence) DO UPDATE SET subject = excluded.subject, data = excluded.data
    WHERE (result_entries.subject, result_entries.data) IS DISTINCT FROM (excluded.subject, excluded.data)
"""
_GIVE_UP = "INSERT INTO result_entries SELECT generate_series(1, %s::bigint), '' ON CONFLICT DO NOTHING"
_BETWEEN = "SELECT * FROM result_entries WHERE sequence BETWEEN %s AND %s ORDER BY sequence"


async def indexed_result_files(archive: ArchiveReader) -> list[ResultFile]:
    return result_files_among(await archive.index.column("SELECT name FROM files WHERE shard IS NULL"))


async def last_archived(archive: ArchiveReader) -> int:
    [sequence] = await archive.index.column("SELECT coalesce(max(sequence), 0) FROM result_entries")
    return int(sequence)


async def write_result_file(archive: ArchiveReader, entries: list[ArchivedEntry]) -> str:
    """It is read back before its name is returned."""
    earlier = [each.name for each in await indexed_result_files(archive) if each.last < entries[0].sequence]
    name, data = await asyncio.to_thread(pack_results, earlier[-1] if earlier else "", entries)
    await archive.store.write(name, data)
    if unpack_results(name, await archive.store.read(name))[1] != entries:
        raise DamagedFile(f"the archive file {name} does not read back as it was written")
    return name


async def add_result_file(transaction: Transaction, name: str, entries: Sequence[ArchivedEntry]) -> None:
    await transaction.rows(_ADD_FILE, name)
    await transaction.rows(
        _ADD_ENTRIES,
        [each.sequence for each in entries],
        [each.subject for each in entries],
        [each.data for each in entries],
    )


async def rewrite_result_file(archive: ArchiveReader, file: ResultFile) -> None:
    """From its rows."""
    entries = await archive.index.objects(ArchivedEntry, _BETWEEN, file.first, file.last)
    name = await write_result_file(archive, entries) if entries else None
    await archive.index.write(
        ("DELETE FROM files WHERE name = %s", [(file.name,)]), (_ADD_FILE, [(name,)] if name else [])
    )


async def faults_in_result_files(archive: ArchiveReader) -> AsyncIterator[str]:
    for file in await indexed_result_files(archive):
        try:
            _, entries = unpack_results(file.name, await archive.store.read(file.name))
        except DamagedFile as fault:
            yield str(fault)
            continue
        if entries != await archive.index.objects(ArchivedEntry, _BETWEEN, file.first, file.last):
            yield f"the index does not hold what the archive file {file.name} does"


async def adopt_results(archive: ArchiveReader, bus: Bus, accept_loss: bool = False) -> None:
    """Make the rows again from the files, going back from the last one that the site knows of."""
    indexed = await indexed_result_files(archive)
    boundary = await read_boundary(bus)
    end = max(boundary.sequence if boundary else 0, indexed[-1].last if indexed else 0)
    if not end:
        return
    own = {each.last: each for each in indexed}
    stored = {each.name: each for each in result_files_among(await archive.store.names())}
    by_last = {each.last: each for each in stored.values()} | own
    expected = boundary.file if boundary else ""
    position = end
    while position:
        named = stored.get(expected)
        file = own.get(position) or (named if named and named.last == position else by_last.get(position))
        if file:
            expected = await _adopt(archive, file)
        position = file.first - 1 if file else max((last for last in by_last if last < position), default=0)
    [held] = await archive.index.column("SELECT count(*) FROM result_entries WHERE sequence <= %s", end)
    if held < end and not accept_loss:
        raise DamagedFile(
            f"{end - held} results are neither in the index nor in a whole file under results/ in the "
            "archive. Put the files back, or else run `kahvehane accept-loss database archive`."
        )
    if held < end:
        await archive.index.rows(_GIVE_UP, end)


async def _adopt(archive: ArchiveReader, file: ResultFile) -> str:
    """Returns the name of the file before it, if it can be read."""
    try:
        previous, entries = unpack_results(file.name, await archive.store.read(file.name))
    except DamagedFile:  # the index may hold its entries, and `audit` names it
        return ""
    async with archive.index.transaction() as transaction:
        await add_result_file(transaction, file.name, entries)
    return previous
