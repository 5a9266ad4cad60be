"""Moving the oldest entries of the results stream to the archive, and joining a stream to the archive again.

A result cannot be worked out from its table: it has a place in the order, and the settings of its day.
The steps are those for tables: write a file, read it back, index it, and purge.
"""

import asyncio
from contextlib import aclosing
from itertools import islice
from tempfile import TemporaryFile
from typing import IO

from msgspec import json

from kahvehane.log.archived_results import ArchivedEntry, Boundary, advance_boundary, read_boundary
from kahvehane.log.playtime import wall_time
from kahvehane.log.provision import restart_results
from kahvehane.log.pull import BATCH, scan
from kahvehane.log.results import EVERY_RESULT
from kahvehane.log.streams import RESULT_STREAM, probe_write, read_last, read_next, stream_api
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.outage import retry_on_outage
from kahvehane_archive.files import DamagedFile
from kahvehane_archive.locks import Lease, step, until_log_is_free
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.result_index import (
    add_result_file,
    indexed_result_files,
    last_archived,
    write_result_file,
)

FILE_ENTRIES = 20_000
_TIMEOUT = 60


async def archive_results(bus: Bus, archive: ArchiveReader, lease: Lease, age: int) -> int:
    """Returns how many entries moved. `age` is that at which tables move, in milliseconds.

    Results stay for twice as long. So while a crash could undo a table's purge, its result is at hand.
    """
    await until_log_is_free(archive.index, lease)
    now = wall_time()
    start = position = await last_archived(archive)
    if (boundary := await read_boundary(bus)) and boundary.sequence > position:
        raise DamagedFile("the archive's index lacks results; run `kahvehane rebuild`")
    while entries := await _entries_after(bus, position, stored_before=now - 2 * age):
        name = await write_result_file(archive, entries)
        async with step(archive.index, lease) as transaction:
            if await last_archived(archive) != position:  # `rebuild` has found more meanwhile
                break
            await add_result_file(transaction, name, entries)
        position = entries[-1].sequence
    async with step(archive.index, lease):
        await _purge_what_is_indexed(bus, archive, commits_until=now - age)
    return position - start


async def _entries_after(bus: Bus, position: int, stored_before: int) -> list[ArchivedEntry]:
    entries: list[ArchivedEntry] = []
    async with aclosing(scan(bus, RESULT_STREAM, EVERY_RESULT, position)) as batches:
        async for batch in batches:
            for message in batch:
                stored = message.metadata
                if len(entries) >= FILE_ENTRIES or 1000 * stored.timestamp.timestamp() > stored_before:
                    return entries
                skipped = range(position + len(entries) + 1, stored.sequence.stream)
                entries += [ArchivedEntry(sequence, "", None) for sequence in skipped]
                entries.append(ArchivedEntry(stored.sequence.stream, message.subject, message.data))
    return entries


async def _purge_what_is_indexed(bus: Bus, archive: ArchiveReader, commits_until: int) -> None:
    """The stream keeps its last message, so that no crash can make it forget how far it has counted."""
    if not (end := await last_archived(archive)):
        return
    files = await indexed_result_files(archive)
    earlier = await read_boundary(bus)
    commits_until = max(commits_until, earlier.commits_until if earlier else 0)
    await advance_boundary(bus, Boundary(end, files[-1].name if files else "", commits_until))
    first = await read_next(bus, RESULT_STREAM, EVERY_RESULT, after=0)
    last = await read_last(bus, RESULT_STREAM, EVERY_RESULT)
    if first and last and first.seq < (first_kept := min(end + 1, last.seq)):
        await stream_api(bus, f"PURGE.{RESULT_STREAM}", {"seq": first_kept}, _TIMEOUT)


async def continue_archived_results(bus: Bus, archive: ArchiveReader) -> None:
    """Make the stream go on where the archive ends. No service may be running.

    A restore numbers the stream from 1, and may put archived entries in it. A lost stream ends too early.
    """
    if not (end := await last_archived(archive)):
        return
    with TemporaryFile() as spool:
        following = await _spool_unarchived(bus, archive, spool)
        length = (await bus.jetstream.stream_info(RESULT_STREAM)).state.last_seq
        if (following or length + 1) <= end:
            await restart_results(bus, first_sequence=end + 1)
            spool.seek(0)
            await _publish(bus, spool)
    await _purge_what_is_indexed(bus, archive, commits_until=wall_time())


async def _spool_unarchived(bus: Bus, archive: ArchiveReader, spool: IO[bytes]) -> int | None:
    """Returns the sequence of the first."""
    query = "SELECT subject FROM result_entries WHERE subject = ANY(%s)"
    first = None
    async for batch in scan(bus, RESULT_STREAM, EVERY_RESULT):
        archived = set(await archive.index.column(query, [each.subject for each in batch]))
        for message in batch:
            if message.subject not in archived:
                first = first or message.metadata.sequence.stream
                spool.write(json.encode((message.subject, message.data)) + b"\n")
    return first


async def _publish(bus: Bus, spool: IO[bytes]) -> None:
    async with asyncio.timeout(_TIMEOUT):  # a cluster's new stream has no leader for a moment
        await retry_on_outage(lambda: probe_write(bus, "result.probe"), quietly=True)
    while batch := [json.decode(line, type=tuple[str, bytes]) for line in islice(spool, BATCH)]:
        # They are sent in this order on one connection, so they are stored in it.
        await asyncio.gather(*(bus.jetstream.publish(*each, timeout=_TIMEOUT) for each in batch))
