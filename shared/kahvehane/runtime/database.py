"""A service's own PostgreSQL schema, and its migrations.

Nothing is left on a connection between transactions: no setting, prepared statement or lock. So a pooler such
as PgBouncer may stand in between, in transaction mode. The setting `database_is_direct` says that none does.
Each connection then keeps its settings and its prepared statements, which is cheaper.
"""

import asyncio
import os
import socket
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing, suppress
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, LiteralString, TypeVar

from psycopg import AsyncConnection, Error, OperationalError, sql
from psycopg.abc import Params
from psycopg.errors import FeatureNotSupported, ReadOnlySqlTransaction, UndefinedTable
from psycopg.rows import AsyncRowFactory, TupleRow, class_row, scalar_row, tuple_row
from psycopg_pool import AsyncConnectionPool

from kahvehane.messaging.bus import Unavailable
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.service import Service
from kahvehane.telemetry.stopwatch import timed

Connection = AsyncConnection[TupleRow]
Batch = tuple[LiteralString, Sequence[Params]]
T = TypeVar("T")

STATEMENT_DEADLINE = 5
_POOL_SIZE = 4
_TIMEOUT = 2
_PREPARE_AFTER_USES = 5
_PRUNED_AT_ONCE = 2000
_PROGRAM_LIMIT_EXCEEDED = (
    "54"  # a class of errors that psycopg calls operational, though the data is to blame
)
_CONNECTION: dict[str, Any] = {
    "autocommit": True,
    "connect_timeout": _TIMEOUT,
    "prepare_threshold": None,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": 10_000,
}
# The server's own deadlines free the locks of a client that has been cut off.
_SETTINGS = """
    SELECT set_config('search_path', %(schema)s, true),
           set_config('statement_timeout', %(deadline)s, true),
           set_config('idle_in_transaction_session_timeout', %(deadline)s, true)
"""


class NewerSchema(Exception):
    """A later version of Kahvehane has migrated this schema."""


class _Watchdog:
    """Cuts a connection whose server has gone silent. Cancelling its query would wait on that server too."""

    def __init__(self, connection: Connection, seconds: float | None) -> None:
        self._connection = connection
        self._seconds = seconds
        self._timer: asyncio.TimerHandle | None = None
        self.restart()

    def restart(self) -> None:
        self.close()
        if self._seconds:
            self._timer = asyncio.get_running_loop().call_later(self._seconds, self._cut)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _cut(self) -> None:
        with suppress(OSError, Error), socket.socket(fileno=os.dup(self._connection.fileno())) as line:
            line.shutdown(socket.SHUT_RDWR)


class Queries(ABC):
    """Runs a statement. Its values are given either in order, for `%s`, or by name, for `%(name)s`."""

    async def rows(self, query: LiteralString, /, *values: object, **named: object) -> list[tuple[Any, ...]]:
        return await self._fetch(query, named or values, tuple_row)

    async def column(self, query: LiteralString, /, *values: object, **named: object) -> list[Any]:
        """The first column of each row."""
        return await self._fetch(query, named or values, scalar_row)

    async def objects(
        self, kind: type[T], query: LiteralString, /, *values: object, **named: object
    ) -> list[T]:
        """Each row as a `kind`, whose fields have the names of the columns."""
        return await self._fetch(query, named or values, class_row(kind))

    @abstractmethod
    async def _fetch(self, query: LiteralString, values: Params, factory: AsyncRowFactory[T]) -> list[T]: ...


class Transaction(Queries):
    """An open database transaction."""

    def __init__(self, connection: Connection, watchdog: _Watchdog) -> None:
        self.connection = connection
        self._watchdog = watchdog

    async def _fetch(self, query: LiteralString, values: Params, factory: AsyncRowFactory[T]) -> list[T]:
        self._watchdog.restart()
        cursor = await self.connection.cursor(row_factory=factory).execute(query, values)
        return await cursor.fetchall() if cursor.description else []

    async def write(self, *batches: Batch) -> None:
        """Run each statement once for each of its rows."""
        async with self.connection.cursor() as cursor:
            for statement, rows in batches:
                if rows:
                    self._watchdog.restart()
                    await cursor.executemany(statement, rows)

    async def advisory_lock(self, topic: str) -> None:
        """Wait until no other transaction, of any replica, is in the middle of `topic`."""
        await self.rows("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", topic)


class Database(Queries):
    """Raises `Unavailable` while PostgreSQL is down, read-only, or silent for `deadline` seconds."""

    def __init__(
        self,
        pool: AsyncConnectionPool[Connection],
        schema: str,
        deadline: int | None,
        is_set_up: bool = False,
    ) -> None:
        """`is_set_up` says that each connection has the schema and the deadline already."""
        self._pool = pool
        self._is_set_up = is_set_up
        self._deadline = deadline
        self._settings = {"schema": sql.Identifier(schema).as_string(), "deadline": f"{deadline or 0}s"}

    async def _fetch(self, query: LiteralString, values: Params, factory: AsyncRowFactory[T]) -> list[T]:
        """Each statement is a transaction of its own."""
        async with self._connection() as (connection, _):
            cursor = connection.cursor(row_factory=factory)
            if self._is_set_up:
                await cursor.execute(query, values)
            else:
                async with connection.pipeline():  # which is one transaction, and one round trip
                    await connection.execute(_SETTINGS, self._settings)
                    await cursor.execute(query, values)
            return await cursor.fetchall() if cursor.description else []

    async def write(self, *batches: Batch) -> None:
        """Run each statement once for each of its rows, all in one transaction."""
        if any(rows for _, rows in batches):
            async with self.transaction() as transaction:
                await transaction.write(*batches)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        async with self._connection() as (connection, watchdog), connection.transaction():
            if not self._is_set_up:
                await connection.execute(_SETTINGS, self._settings)
            yield Transaction(connection, watchdog)

    async def prune(self, table: LiteralString, condition: LiteralString, *values: object) -> None:
        """Delete the rows that meet the condition, a few at a time."""
        statement = f"""
            DELETE FROM {table} WHERE ctid = ANY(ARRAY(
                SELECT ctid FROM {table} WHERE {condition} LIMIT %s FOR UPDATE SKIP LOCKED
            )) RETURNING 1
        """
        deleted = _PRUNED_AT_ONCE
        while deleted == _PRUNED_AT_ONCE:
            deleted = len(await self.rows(statement, *values, _PRUNED_AT_ONCE))

    async def probe(self) -> None:
        await self.rows("SELECT 1")

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[tuple[Connection, _Watchdog]]:
        connection = None
        try:
            with timed("database"):
                async with self._pool.connection() as connection:
                    with closing(_Watchdog(connection, self._deadline)) as watchdog:
                        yield connection, watchdog
        except Error as error:
            # After a failover the pool's other connections are dead too, or lead to a server that only reads.
            is_lost = isinstance(error, ReadOnlySqlTransaction) or (connection and connection.closed)
            # A migration can change what a prepared statement returns. A new connection prepares it afresh.
            is_lost = is_lost or (self._is_set_up and isinstance(error, FeatureNotSupported))
            if is_lost:
                await self._pool.drain()
            if is_lost or _passes(error):
                raise Unavailable(f"PostgreSQL: {error}") from error
            raise


def _passes(error: Error) -> bool:
    if isinstance(error, UndefinedTable):  # dropped, to be rebuilt
        return True
    return isinstance(error, OperationalError) and not (error.sqlstate or "").startswith(
        _PROGRAM_LIMIT_EXCEEDED
    )


async def connect_directly(url: str) -> Connection:
    """One connection, outside any pool and in autocommit, for an operator's command."""
    return await AsyncConnection.connect(url, **_CONNECTION)


async def database_of(service: Service, connections: int = _POOL_SIZE, schema: str = "") -> Database:
    """By default the schema named after the service. It is migrated from its package's `migrations`."""
    url = service.settings.required("database_url")
    schema = schema or service.name
    is_direct = service.settings.database_is_direct
    return await service.use(
        database(url, schema, migrations_of(schema), STATEMENT_DEADLINE, connections, is_direct)
    )


def migrations_of(service: str) -> dict[str, bytes]:
    return scripts_in(files(f"kahvehane_{service}") / "migrations")


def scripts_in(folder: Traversable) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name.endswith(".sql")}


@asynccontextmanager
async def database(
    url: str,
    schema: str,
    migrations: dict[str, bytes],
    deadline: int | None = None,
    connections: int = _POOL_SIZE,
    is_direct: bool = False,
) -> AsyncIterator[Database]:
    """Open a pool that sees only `schema`, after running the `NNN_*.sql` files that it has not yet had."""
    pool: AsyncConnectionPool[Connection] = AsyncConnectionPool(
        url,
        kwargs=_CONNECTION | (_kept_settings(schema, deadline) if is_direct else {}),
        min_size=1,
        max_size=connections,
        timeout=_TIMEOUT,
        # By default the pool backs off for minutes, and every clock would stand still that long.
        reconnect_timeout=0.5,
        open=False,
    )
    async with pool:
        await retry_on_outage(lambda: _migrate(Database(pool, schema, deadline=None), schema, migrations))
        yield Database(pool, schema, deadline, is_set_up=is_direct)


def _kept_settings(schema: str, deadline: int | None) -> dict[str, Any]:
    limit = f"{deadline or 0}s"
    options = (
        f"-c search_path={schema} -c statement_timeout={limit} -c idle_in_transaction_session_timeout={limit}"
    )
    return {"options": options, "prepare_threshold": _PREPARE_AFTER_USES}


async def _migrate(opened: Database, schema: str, scripts: dict[str, bytes]) -> None:
    async with opened.transaction() as transaction:
        await transaction.advisory_lock(f"migrating {schema}")
        connection = transaction.connection
        await connection.execute(sql.SQL("CREATE SCHEMA IF NOT EXISTS {}").format(sql.Identifier(schema)))
        await connection.execute("CREATE TABLE IF NOT EXISTS migrations (name text PRIMARY KEY)")
        applied = {name async for (name,) in await connection.execute("SELECT name FROM migrations")}
        if unknown := applied - scripts.keys():
            raise NewerSchema(f"the schema {schema} has had {min(unknown)}, which this version does not know")
        for name in sorted(scripts.keys() - applied):
            await connection.execute(scripts[name])
            await connection.execute("INSERT INTO migrations VALUES (%s)", [name])
