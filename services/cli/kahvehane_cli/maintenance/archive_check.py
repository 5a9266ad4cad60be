"""What `kahvehane doctor` asks about the archive."""

from kahvehane.runtime.database import Connection, database, migrations_of
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.remnants import find_archived_twice, find_remnants, find_unindexed_remnants
from kahvehane_cli.instance import Instance
from kahvehane_cli.server.findings import Finding


async def check_archive(instance: Instance, connection: Connection) -> Finding:
    """It changes nothing, and so it runs no migration."""
    settings, bus = instance
    applied = {name async for (name,) in await connection.execute("SELECT name FROM archive.migrations")}
    migrations = migrations_of("archive")
    if applied != migrations.keys():
        return Finding("archive", "not checked, because the site runs another version")
    async with database(settings.database_url, "archive", migrations) as index:
        archive = ArchiveReader(index, settings.archive_url)
        back = {*await find_remnants(bus, archive), *await find_archived_twice(archive)}
        unindexed = await find_unindexed_remnants(bus, archive)
    if back:
        found = f"a crash of NATS has brought back {len(back)} archived tables"
        return Finding("archive", found, "The archiver's next run mends them, or run: kahvehane archive")
    if unindexed:
        found = f"{len(unindexed)} tables that have ended are neither archived nor whole in JetStream"
        advice = (
            "Run `kahvehane archive` and `kahvehane rebuild`. "
            f"If a table is still named, its file is lost: kahvehane archive --forget {unindexed[0]}"
        )
        return Finding("archive", found, advice)
    return Finding("archive", "JetStream holds nothing that has been archived")
