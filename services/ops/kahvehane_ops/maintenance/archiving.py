"""Running the archiver, and giving up on what the archive has lost."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from click import ClickException

from kahvehane.log.consumer import until_checkpoints_consumed
from kahvehane.log.playtime import wall_time
from kahvehane.log.results import ResultLog
from kahvehane.log.tables import TableLog
from kahvehane.messaging.bus import Bus
from kahvehane.table.ids import TableId
from kahvehane.table.timing import milliseconds
from kahvehane_archive.archiver import Archived, Archiver
from kahvehane_archive.index import is_whole_in_jetstream
from kahvehane_archive.locks import attempts, lease_on
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.remnants import find_archived_twice, find_unindexed_remnants, mark_files_checked
from kahvehane_archive.result_files import result_files_among
from kahvehane_archive.result_index import rewrite_result_file
from kahvehane_archive.result_stream import archive_results
from kahvehane_ops.archive_access import archive_lock, unlocked_archive
from kahvehane_ops.instance import Instance, instance_at
from kahvehane_ops.local_servers.folder import published_addresses
from kahvehane_ops.maintenance.mending import give_up_on, mend
from kahvehane_ops.parts.in_streams import identity_in_streams
from kahvehane_ops.provisioning import finish_streams

_CONSUMERS_CATCH_UP_WITHIN = 10


class ArchiveRun(NamedTuple):
    done: Archived
    mended: int
    unindexed: list[str]


async def run_archive(data: Path, older_than: float | None, wait: bool) -> ArchiveRun:
    """Without `wait`, it leaves out whatever another archiver is working on."""
    async with instance_at(data) as instance:
        settings, bus = instance
        settings.required("archive_url")
        age = settings.archive_after_seconds if older_than is None else older_than
        cutoff = wall_time() - milliseconds(age)
        await finish_streams(bus, settings)
        if age < _CONSUMERS_CATCH_UP_WITHIN and (published_addresses(data) or not (data / "run").exists()):
            await _let_consumers_catch_up(bus)
        async with unlocked_archive(settings, to_change=True) as archive:
            archiver = Archiver(bus, archive, cutoff)
            await archiver.run(wait)
            mended = await _mend_if_needed(instance, archive, archiver.done.remnants)
            unindexed = await find_unindexed_remnants(bus, archive, archiver.done.left)
            await _archive_results(bus, archive, milliseconds(age), wait)
    return ArchiveRun(archiver.done, mended, unindexed)


async def _mend_if_needed(instance: Instance, archive: ArchiveReader, remnants: list[str]) -> int:
    """Mending stops every other archiver, so the lock is taken only when there is something to mend."""
    if not (remnants or await find_archived_twice(archive)):
        await mark_files_checked(archive)
        return 0
    async with archive_lock(instance.settings.database_url, to_change=True, expires=True) as lease:
        return await mend(instance, archive, remnants, lease)


async def _archive_results(bus: Bus, archive: ArchiveReader, age: int, wait: bool) -> None:
    if not await identity_in_streams(bus):
        return  # a site of an earlier release has no place for the boundary until it has been started
    async for _ in attempts():
        async with lease_on(archive.index, "results") as lease:
            if lease:
                await archive_results(bus, archive, lease, age)
            if lease or not wait:
                return


async def forget_file(instance: Instance, archive: ArchiveReader, name: str) -> list[str]:
    """Returns the tables that are lost with it. One that JetStream still holds is archived again."""
    if not await archive.index.rows("SELECT 1 FROM files WHERE name = %s", name):
        raise ClickException(f"the archive has no file {name}; give its name as `kahvehane audit` does")
    for file in result_files_among([name]):
        await rewrite_result_file(archive, file)
        return []
    lost = [
        each
        for each in await archive.tables_in(name)
        if not await is_whole_in_jetstream(instance.bus, archive, each)
    ]
    await give_up_on(instance, archive, lost, name)
    return lost


async def forget_table(instance: Instance, archive: ArchiveReader, table: str) -> None:
    """One that has a result, and that no known file holds."""
    bus = instance.bus
    if not await ResultLog(bus, archive).has(table):
        raise ClickException(f"{table} has no result: it has not ended, or there is no such table")
    for file in await archive.index.column("SELECT file FROM tables WHERE table_id = %s", table):
        raise ClickException(f"{table} is in the archive file {file}; if that is lost, forget the file")
    head = await TableLog(bus, archive).head(TableId.parse(table))
    if head or await is_whole_in_jetstream(bus, archive, table):
        raise ClickException(f"{table} is not lost: JetStream holds it")
    await give_up_on(instance, archive, [table], file=None)


async def _let_consumers_catch_up(bus: Bus) -> None:
    """So that a table which ended a moment ago is not passed over."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_CONSUMERS_CATCH_UP_WITHIN):
            await until_checkpoints_consumed(bus)
