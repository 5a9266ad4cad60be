"""Opening the archive for an operator's command, under its lock."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from kahvehane.config.settings import Settings
from kahvehane.runtime.database import database, migrations_of
from kahvehane_archive.locks import (
    LEASE_SECONDS,
    STEP,
    WHOLE_LOG,
    Lease,
    attempts,
    end_when_idle_for,
    is_free,
    try_lock,
)
from kahvehane_archive.reader import ArchiveReader
from kahvehane_ops.parts.in_archive import foreign_archive, mark_archive, sites_of
from kahvehane_ops.parts.in_database import connected, holding_locks, identity_in_database
from kahvehane_ops.parts.problems import refuse


@asynccontextmanager
async def archive_of(settings: Settings, to_change: bool = False) -> AsyncIterator[ArchiveReader]:
    """Commands that read the whole log may run side by side, and nothing moves to the archive meanwhile."""
    async with (
        archive_lock(settings.database_url, to_change),
        unlocked_archive(settings, to_change) as archive,
    ):
        yield archive


@asynccontextmanager
async def unlocked_archive(settings: Settings, to_change: bool) -> AsyncIterator[ArchiveReader]:
    url = settings.database_url
    async with database(url, "archive", migrations_of("archive")) as index:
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
async def archive_lock(url: str, to_change: bool, expires: bool = False) -> AsyncIterator[Lease]:
    """Only one that `expires` needs to be renewed."""
    async with holding_locks(url) as connection:
        if expires:
            await end_when_idle_for(connection.raw, LEASE_SECONDS)
        async for _ in attempts():
            is_held = await try_lock(connection.raw, WHOLE_LOG, shared=not to_change)
            if is_held and await is_free(connection.raw, STEP):
                break
        yield Lease(connection.raw)
