"""Opening the archive for an operator's command, under its lock."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

import click

from kahvehane.config.settings import Settings
from kahvehane.runtime.database import database, migrations_of
from kahvehane_archive.reader import ArchiveReader
from kahvehane_ops.parts.in_archive import foreign_archive, mark_archive, sites_of
from kahvehane_ops.parts.in_database import connected, holding_locks, identity_in_database
from kahvehane_ops.parts.problems import refuse

_LOCK = "hashtext('the archive')"


@asynccontextmanager
async def archive_of(settings: Settings, to_change: bool = False) -> AsyncIterator[ArchiveReader]:
    """Commands that read the whole log may run side by side, and nothing moves to the archive meanwhile."""
    url = settings.database_url
    async with archive_lock(url, to_change), database(url, "archive", migrations_of("archive")) as index:
        archive = ArchiveReader(index, settings.archive_url)
        if to_change and settings.archive_url:
            await _claim_store(url, archive)
        yield archive


async def _claim_store(url: str, archive: ArchiveReader) -> None:
    """Nothing is written to another site's. One that lacks the site's files is for the archiver to refuse."""
    async with connected(url) as connection:
        saved = await identity_in_database(connection)
    sites = await sites_of(archive.store)
    if sites and not (saved and saved.id in sites):
        refuse([foreign_archive(archive.store.url)])
    if saved and await archive.is_empty():
        await mark_archive(archive.store, saved.id)


@asynccontextmanager
async def archive_lock(url: str, to_change: bool) -> AsyncIterator[None]:
    locking = f"SELECT pg_try_advisory_xact_lock{'' if to_change else '_shared'}({_LOCK})"
    async with holding_locks(url) as connection:
        for tries in count():
            if await connection.column(locking) == [True]:
                break
            if tries == 10:
                click.echo("Waiting for another command to finish with the log", err=True)
            await asyncio.sleep(0.2)
        yield
