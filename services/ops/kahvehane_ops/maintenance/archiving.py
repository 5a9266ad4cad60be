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
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.remnants import find_unindexed_remnants
from kahvehane_ops.archive_access import archive_of
from kahvehane_ops.instance import Instance, instance_at
from kahvehane_ops.local_servers.folder import published_addresses
from kahvehane_ops.maintenance.mending import give_up_on, mend
from kahvehane_ops.provisioning import finish_streams

_CONSUMERS_CATCH_UP_WITHIN = 10


class ArchiveRun(NamedTuple):
    done: Archived
    mended: int
    unindexed: list[str]


async def run_archive(data: Path, older_than: float | None) -> ArchiveRun:
    async with instance_at(data) as instance:
        settings, bus = instance
        settings.required("archive_url")
        age = settings.archive_after_seconds if older_than is None else older_than
        cutoff = wall_time() - milliseconds(age)
        await finish_streams(bus, settings)
        if age < _CONSUMERS_CATCH_UP_WITHIN and (published_addresses(data) or not (data / "run").exists()):
            await _let_consumers_catch_up(bus)
        async with archive_of(settings, to_change=True) as archive:
            archiver = Archiver(bus, archive, cutoff)
            await archiver.run()
            mended = await mend(instance, archive)
            unindexed = await find_unindexed_remnants(bus, archive)
    return ArchiveRun(archiver.done, mended, unindexed)


async def forget_file(instance: Instance, archive: ArchiveReader, name: str) -> list[str]:
    """Returns the tables that are lost with it. One that JetStream still holds is archived again."""
    if not await archive.index.rows("SELECT 1 FROM files WHERE name = %s", name):
        raise ClickException(f"the archive has no file {name}; give its name as `kahvehane audit` does")
    lost = [
        each for each in await archive.tables_in(name) if not await is_whole_in_jetstream(instance.bus, each)
    ]
    await give_up_on(instance, archive, lost, name)
    return lost


async def forget_table(instance: Instance, archive: ArchiveReader, table: str) -> None:
    """One that has a result, and that no known file holds."""
    bus = instance.bus
    if not await ResultLog(bus).has(table):
        raise ClickException(f"{table} has no result: it has not ended, or there is no such table")
    for file in await archive.index.column("SELECT file FROM tables WHERE table_id = %s", table):
        raise ClickException(f"{table} is in the archive file {file}; if that is lost, forget the file")
    head = await TableLog(bus, archive).head(TableId.parse(table))
    if head or await is_whole_in_jetstream(bus, table):
        raise ClickException(f"{table} is not lost: JetStream holds it")
    await give_up_on(instance, archive, [table], file=None)


async def _let_consumers_catch_up(bus: Bus) -> None:
    """So that a table which ended a moment ago is not passed over."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_CONSUMERS_CATCH_UP_WITHIN):
            await until_checkpoints_consumed(bus)
