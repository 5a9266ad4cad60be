"""Making every projection again from the log, beside the ones in use, and then changing over at once.

Only the handlers that write this schema are run. Nothing is appended and nobody is notified.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from psycopg import sql
from psycopg.errors import DeadlockDetected, LockNotAvailable

from kahvehane.log.commit import NewerFormat
from kahvehane.log.consumer import Handler, chain_handlers, dispatch_commits
from kahvehane.log.tables import Archive, StoredCommit, TableLog
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import Connection, Database, connect_directly, database, migrations_of
from kahvehane_projections.dice import DiceCount
from kahvehane_projections.my_tables import TablesByPlayer
from kahvehane_projections.rewards.ledger import Ledger

SCHEMA = "projections"
Progress = Callable[[int], object]


class ShadowProjections:
    """A second set of projections, which follows the log only when it is told to."""

    def __init__(self, store: Database, bus: Bus, archive: Archive | None, *others: Handler) -> None:
        self.store = store
        self.read: dict[int, int] = {}
        self.commits = 0
        self.failed = 0
        self.ledger = Ledger(store, bus, archive)
        self._log = TableLog(bus, archive)
        self._bus = bus
        self._follow = chain_handlers(
            TablesByPlayer(store).follow, DiceCount(store, bus, archive).follow, *others
        )

    async def catch_up(self, also: Callable[[list[StoredCommit]], object]) -> None:
        async for batch in self._log.everything(self.read):
            faults = await dispatch_commits(self._bus, [each.data for each in batch], self._follow)
            for fault in faults.values():
                if isinstance(fault, NewerFormat):
                    raise fault
            self.commits += len(batch)
            self.failed += len(faults)
            also(batch)


@asynccontextmanager
async def scratch(url: str, purpose: str) -> AsyncIterator[tuple[Connection, Database]]:
    """Empty projections in the schema `purpose`, dropped afterwards, and a connection that owns it."""
    drop = sql.SQL("DROP SCHEMA IF EXISTS {} CASCADE").format(sql.Identifier(purpose))
    async with _only_one(url, purpose), await connect_directly(url) as owner:
        await owner.execute(drop)  # one that was killed left it
        try:
            async with database(url, purpose, migrations_of(SCHEMA)) as store:
                yield owner, store
        finally:
            await owner.execute(drop)


@asynccontextmanager
async def _only_one(url: str, purpose: str) -> AsyncIterator[None]:
    """The lock is an open transaction's, since behind a pooler a session is not the client's own."""
    async with await connect_directly(url) as connection, connection.transaction():
        await connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        locked = await connection.execute("SELECT pg_try_advisory_xact_lock(hashtext(%s))", [purpose])
        if await locked.fetchone() != (True,):
            raise BlockingIOError(f"another {purpose} is running")
        yield


async def rebuild(
    url: str, bus: Bus, archive: Archive | None, progress: Progress, *others: Handler
) -> ShadowProjections:
    async with scratch(url, "rebuild") as (owner, store):
        shadow = ShadowProjections(store, bus, archive, *others)

        async def catch_up() -> None:
            await shadow.catch_up(lambda batch: progress(len(batch)))
            await shadow.ledger.catch_up()

        await catch_up()
        for table in await tables_in(owner, "rebuild"):
            await owner.execute(sql.SQL("ANALYZE {}").format(table))
        while True:
            await catch_up()  # so that little is left to do under the lock
            with suppress(DeadlockDetected, LockNotAvailable):
                await _change_over(owner, catch_up)
                return shadow


async def tables_in(connection: Connection, schema: str) -> list[sql.Identifier]:
    found = await connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = %s", [schema])
    return [sql.Identifier(schema, name) async for (name,) in found]


async def _change_over(owner: Connection, catch_up: Callable[[], Awaitable[None]]) -> None:
    """A commit that the service acknowledged before the lock is read here. Any other it writes afterwards."""
    async with owner.transaction():
        await owner.execute("SET LOCAL lock_timeout = '500ms'")
        if old := await tables_in(owner, SCHEMA):
            await owner.execute(sql.SQL("LOCK {}").format(sql.SQL(", ").join(old)))
        await catch_up()
        await owner.execute(f"DROP SCHEMA IF EXISTS {SCHEMA} CASCADE")
        await owner.execute(f"ALTER SCHEMA rebuild RENAME TO {SCHEMA}")
