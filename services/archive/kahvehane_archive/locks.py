"""Who may work on the archive at the same time. Every lock is an open transaction's advisory lock.

- A command that reads the whole log shares `WHOLE_LOG`, and one that repairs the archive has it alone.
  Either then waits until no archiver is in the middle of a step.
- An archiver has a lease on one shard, or on the results. It prepares a file with no other lock.
- It indexes and purges in short steps. It begins one only while nobody holds `WHOLE_LOG`, and never queues
  for that. So a command waits for one step at most, and archivers go on as soon as it is done.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

import click

from kahvehane.runtime.database import Connection, Database, Transaction

WHOLE_LOG = "the archive"
STEP = "a step of an archiver"
LEASE_SECONDS = 120
"""PostgreSQL ends the session of an archiver that makes no progress for this long, and so frees its locks."""
_STEP_SECONDS = 40  # longer than a purge may take
_RENEW_EVERY = 1
_TRY_EVERY = 0.2


class Lease:
    """Locks that last only while their holder keeps renewing them."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._renewed_at = time.monotonic()

    async def renew(self) -> None:
        """Raises if it has run out. It is cheap enough to call for every table."""
        if time.monotonic() - self._renewed_at >= _RENEW_EVERY:
            await self._connection.execute("SELECT 1")
            self._renewed_at = time.monotonic()


@asynccontextmanager
async def lease_on(index: Database, part: str) -> AsyncIterator[Lease | None]:
    """None if another archiver has it."""
    async with index.transaction() as transaction:
        connection = transaction.connection
        await end_when_idle_for(connection, LEASE_SECONDS)
        yield Lease(connection) if await try_lock(connection, f"archiving {part}") else None


@asynccontextmanager
async def step(index: Database, lease: Lease) -> AsyncIterator[Transaction]:
    """What is written in this transaction is stored only if its locks held to the end."""
    async for _ in attempts():
        await lease.renew()
        async with index.transaction() as transaction:
            connection = transaction.connection
            await end_when_idle_for(connection, _STEP_SECONDS)
            if await try_lock(connection, STEP, shared=True) and await is_free(connection, WHOLE_LOG):
                yield transaction
                return


async def until_log_is_free(index: Database, lease: Lease) -> None:
    async with step(index, lease):
        pass


async def attempts() -> AsyncIterator[None]:
    """Never ends, and pauses before each but the first."""
    for tries in count():
        yield
        if tries == 10:
            click.echo("Waiting for another command to finish with the log", err=True)
        await asyncio.sleep(_TRY_EVERY)


async def end_when_idle_for(connection: Connection, seconds: int) -> None:
    statement = "SELECT set_config('idle_in_transaction_session_timeout', %s, true)"
    await connection.execute(statement, [f"{seconds}s"])


async def try_lock(connection: Connection, name: str, shared: bool = False) -> bool:
    statement = f"SELECT pg_try_advisory_xact_lock{'_shared' if shared else ''}(hashtext(%s))"
    return await (await connection.execute(statement, [name])).fetchone() == (True,)


async def is_free(connection: Connection, name: str) -> bool:
    """Rolling back to a savepoint gives the lock up again."""
    async with connection.transaction(force_rollback=True):
        return await try_lock(connection, name)
