"""Mending a site whose archived tables came back in a crash of NATS, and giving up on lost tables.

What was derived from a table is put right before its remnant is purged, so a later run finishes a killed one.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import asynccontextmanager, suppress

from kahvehane.log.commit import Commit
from kahvehane.log.playtime import wall_time
from kahvehane.log.purging import purge
from kahvehane.log.results import ResultLog
from kahvehane.log.tables import TableLog
from kahvehane.table.ids import TableId
from kahvehane_archive.files import DamagedFile
from kahvehane_archive.index import forget
from kahvehane_archive.locks import Lease
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.remnants import (
    find_archived_twice,
    find_remnants,
    index_first_endings,
    mark_files_checked,
)
from kahvehane_ops.instance import Instance
from kahvehane_projections.replacing import replace_table

_HAS_ANOTHER_ENDING = "SELECT 1 FROM seats WHERE table_id = %s AND ended_at <> %s"
_OUTDATED_NOTICES = "DELETE FROM notices WHERE topic = %s AND (kind <> 'ended' OR at > %s)"
_END_IN_LOBBY = "UPDATE table_states SET is_waiting = false, ended_at = %s WHERE table_id = %s"


Replace = Callable[[str, Sequence[Commit]], Awaitable[None]]


@asynccontextmanager
async def _derived_data(instance: Instance, archive: ArchiveReader) -> AsyncIterator[Replace]:
    """Gives a function that makes what the services derived from an ended table agree with its commits."""

    async def replace(table: str, commits: Sequence[Commit]) -> None:
        """`commits` are all of the table's, or none if it is lost."""
        result = await ResultLog(instance.bus, archive).of(table)
        ended_at = result.ended_at if result else 0
        if await projections.rows(_HAS_ANOTHER_ENDING, table, ended_at):
            await bots.rows("DELETE FROM reviews WHERE table_id = %s", table)
        await clock.rows("UPDATE wakeups SET due = NULL WHERE table_id = %s", table)
        await notify.rows(_OUTDATED_NOTICES, table, ended_at)
        await lobby.rows(_END_IN_LOBBY, ended_at or wall_time(), table)
        await replace_table(projections, instance.bus, archive, table, commits)

    async with (
        instance.schema("bots") as bots,
        instance.schema("clock") as clock,
        instance.schema("lobby") as lobby,
        instance.schema("notify") as notify,
        instance.schema("projections") as projections,
    ):
        yield replace


async def mend(
    instance: Instance,
    archive: ArchiveReader,
    among: Collection[str] | None = None,
    lease: Lease | None = None,
) -> int:
    """Returns how many tables were mended. The caller holds the archive's lock, to change it."""
    bus = instance.bus
    repointed = await index_first_endings(bus, archive, await find_archived_twice(archive))
    remnants = await find_remnants(bus, archive, among)
    mended = set()
    if repointed or remnants:
        log = TableLog(bus, archive)
        async with _derived_data(instance, archive) as replace:
            for table in sorted({*repointed, *remnants}):
                if lease:
                    await lease.renew()
                with suppress(DamagedFile):  # the remnant may be all that is left, and `audit` names the file
                    await replace(table, [each async for each in log.history(TableId.parse(table))])
                    mended.add(table)
    await purge(bus, {table: sequence for table, sequence in remnants.items() if table in mended})
    if repointed <= mended:
        await mark_files_checked(archive)
    return len(mended)


async def give_up_on(instance: Instance, archive: ArchiveReader, tables: list[str], file: str | None) -> None:
    async with _derived_data(instance, archive) as replace:
        for table in tables:
            await replace(table, [])
    await forget(archive.index, tables, file)
    await mend(instance, archive)
