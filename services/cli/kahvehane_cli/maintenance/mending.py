"""Mending a site whose archived tables came back in a crash of NATS, and giving up on lost tables.

What was derived from a table is put right before its remnant is purged, so a later run finishes a killed one.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from kahvehane.log.commit import Commit
from kahvehane.log.playtime import wall_time
from kahvehane.log.purging import purge
from kahvehane.log.results import ResultLog
from kahvehane.log.tables import TableLog
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import Database, database, migrations_of
from kahvehane.table.ids import TableId
from kahvehane_archive.files import DamagedFile
from kahvehane_archive.index import forget
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.remnants import (
    find_archived_twice,
    find_remnants,
    index_first_endings,
    mark_files_checked,
)
from kahvehane_cli.instance import Instance
from kahvehane_projections.replacing import replace_table

_SCHEMAS = ("bots", "clock", "lobby", "notify", "projections")
_HAS_ANOTHER_ENDING = "SELECT 1 FROM seats WHERE table_id = %s AND ended_at <> %s"
_OUTDATED_NOTICES = "DELETE FROM notices WHERE topic = %s AND (kind <> 'ended' OR at > %s)"
_END_IN_LOBBY = "UPDATE table_states SET is_waiting = false, ended_at = %s WHERE table_id = %s"


class DerivedData:
    """What the services have derived from tables that have ended."""

    def __init__(self, bus: Bus, archive: ArchiveReader, schemas: dict[str, Database]) -> None:
        self._bus = bus
        self._archive = archive
        self._schemas = schemas

    async def replace(self, table: str, commits: Sequence[Commit]) -> None:
        """Make it agree with these commits: all of the table's, or none if it is lost."""
        projections = self._schemas["projections"]
        lobby = self._schemas["lobby"]
        result = await ResultLog(self._bus).of(table)
        ended_at = result.ended_at if result else 0
        if await projections.rows(_HAS_ANOTHER_ENDING, table, ended_at):
            await self._schemas["bots"].rows("DELETE FROM reviews WHERE table_id = %s", table)
        await self._schemas["clock"].rows("UPDATE wakeups SET due = NULL WHERE table_id = %s", table)
        await self._schemas["notify"].rows(_OUTDATED_NOTICES, table, ended_at)
        await lobby.rows(_END_IN_LOBBY, ended_at or wall_time(), table)
        await replace_table(projections, self._bus, self._archive, table, commits)


@asynccontextmanager
async def derived_data(instance: Instance, archive: ArchiveReader) -> AsyncIterator[DerivedData]:
    async with AsyncExitStack() as stack:
        schemas = {
            name: await stack.enter_async_context(
                database(instance.settings.database_url, name, migrations_of(name))
            )
            for name in _SCHEMAS
        }
        yield DerivedData(instance.bus, archive, schemas)


async def mend(instance: Instance, archive: ArchiveReader) -> int:
    """Returns how many tables were mended. The caller holds the archive's lock, to change it."""
    bus = instance.bus
    repointed = await index_first_endings(bus, archive, await find_archived_twice(archive))
    remnants = await find_remnants(bus, archive)
    mended = set()
    if repointed or remnants:
        log = TableLog(bus, archive)
        async with derived_data(instance, archive) as derived:
            for table in sorted({*repointed, *remnants}):
                with suppress(DamagedFile):  # the remnant may be all that is left, and `audit` names the file
                    await derived.replace(table, [each async for each in log.history(TableId.parse(table))])
                    mended.add(table)
    await purge(bus, {table: sequence for table, sequence in remnants.items() if table in mended})
    if repointed <= mended:
        await mark_files_checked(archive)
    return len(mended)


async def give_up_on(instance: Instance, archive: ArchiveReader, tables: list[str], file: str | None) -> None:
    async with derived_data(instance, archive) as derived:
        for table in tables:
            await derived.replace(table, [])
    await forget(archive.index, tables, file)
    await mend(instance, archive)
