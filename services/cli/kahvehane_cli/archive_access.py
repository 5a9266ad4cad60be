"""Opening the archive for an operator's command, under its lock."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

import click
from psycopg import OperationalError

from kahvehane.bus import Unavailable
from kahvehane.runtime.database import connect_directly, database, migrations_of
from kahvehane.runtime.settings import Settings
from kahvehane_archive.reader import ArchiveReader

_LOCK = "hashtext('the archive')"


@asynccontextmanager
async def archive_of(settings: Settings, to_change: bool = False) -> AsyncIterator[ArchiveReader]:
    """Commands that read the whole log may run side by side, and nothing moves to the archive meanwhile."""
    url = settings.database_url
    async with archive_lock(url, to_change), database(url, "archive", migrations_of("archive")) as index:
        yield ArchiveReader(index, settings.archive_url)


@asynccontextmanager
async def archive_lock(url: str, to_change: bool) -> AsyncIterator[None]:
    """The lock is an open transaction's, since behind a pooler a session is not the client's own."""
    locking = f"SELECT pg_try_advisory_xact_lock{'' if to_change else '_shared'}({_LOCK})"
    try:
        connection = await connect_directly(url)
    except OperationalError as error:
        raise Unavailable(f"PostgreSQL: {error}") from None
    async with connection, connection.transaction():
        await connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        for tries in count():
            if await (await connection.execute(locking)).fetchone() == (True,):
                break
            if tries == 10:
                click.echo("Waiting for another command to finish with the log", err=True)
            await asyncio.sleep(0.2)
        yield
