"""A service's own PostgreSQL schema, and its migrations."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, LiteralString

from psycopg import AsyncConnection, OperationalError, sql
from psycopg.errors import UndefinedTable
from psycopg.rows import TupleRow
from psycopg_pool import AsyncConnectionPool

from kahvehane.bus import Unavailable
from kahvehane.runtime.outage import persistently
from kahvehane.runtime.service import Service

Connection = AsyncConnection[TupleRow]
Batch = tuple[LiteralString, Sequence[Sequence[object]]]
_POOL_SIZE = 4
_PATIENCE = 2


class NewerSchema(Exception):
    """A later version of Kahvehane has migrated this schema."""


class Transaction:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    async def rows(self, query: LiteralString, *values: object) -> list[tuple[Any, ...]]:
        cursor = await self.connection.execute(query, values)
        return await cursor.fetchall() if cursor.description else []

    async def write(self, *batches: Batch) -> None:
        """Run each statement once for each of its rows."""
        async with self.connection.cursor() as cursor:
            for statement, rows in batches:
                if rows:
                    await cursor.executemany(statement, rows)

    async def take_turns(self, topic: str) -> None:
        """Wait until no other transaction, of any replica, is in the middle of `topic`."""
        await self.rows("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", topic)


class Database:
    def __init__(self, pool: AsyncConnectionPool[Connection]) -> None:
        self._pool = pool

    async def rows(self, query: LiteralString, *values: object) -> list[tuple[Any, ...]]:
        """Run one statement in a transaction of its own."""
        async with self._connection() as connection:
            return await Transaction(connection).rows(query, *values)

    async def write(self, *batches: Batch) -> None:
        """Run each statement once for each of its rows, all in one transaction."""
        if any(rows for _, rows in batches):
            async with self.transaction() as transaction:
                await transaction.write(*batches)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        async with self._connection() as connection, connection.transaction():
            yield Transaction(connection)

    async def probe(self) -> None:
        await self.rows("SELECT 1")

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[Connection]:
        try:
            async with self._pool.connection() as connection:
                yield connection
        except OperationalError as error:
            await self._pool.check()  # its other connections have probably died too
            raise Unavailable(f"PostgreSQL: {error}") from error
        except UndefinedTable as error:  # dropped, to be rebuilt: no commit is to blame
            raise Unavailable(f"PostgreSQL: {error}") from error


async def database_of(service: Service) -> Database:
    """The schema named after the service, migrated from the `migrations` folder of its package."""
    url = service.settings.required("database_url")
    return await service.use(database(url, service.name, migrations_of(service.name)))


def migrations_of(service: str) -> dict[str, bytes]:
    return scripts_in(files(f"kahvehane_{service}") / "migrations")


def scripts_in(folder: Traversable) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name.endswith(".sql")}


@asynccontextmanager
async def database(url: str, schema: str, migrations: dict[str, bytes]) -> AsyncIterator[Database]:
    """Open a pool that sees only `schema`, after running the `NNN_*.sql` files that it has not yet had."""

    async def use_schema(connection: Connection) -> None:
        await connection.execute(sql.SQL("SET search_path TO {}").format(sql.Identifier(schema)))

    pool: AsyncConnectionPool[Connection] = AsyncConnectionPool(
        url,
        kwargs={"autocommit": True, "connect_timeout": _PATIENCE},
        configure=use_schema,
        min_size=1,
        max_size=_POOL_SIZE,
        timeout=_PATIENCE,
        # By default the pool backs off for minutes, and every clock would stand still that long.
        reconnect_timeout=0.5,
        open=False,
    )
    async with pool:
        opened = Database(pool)
        await persistently(lambda: _migrate(opened, schema, migrations))
        yield opened


async def _migrate(opened: Database, schema: str, scripts: dict[str, bytes]) -> None:
    async with opened.transaction() as transaction:
        await transaction.take_turns(f"migrating {schema}")
        connection = transaction.connection
        await connection.execute(sql.SQL("CREATE SCHEMA IF NOT EXISTS {}").format(sql.Identifier(schema)))
        await connection.execute("CREATE TABLE IF NOT EXISTS migrations (name text PRIMARY KEY)")
        applied = {name async for (name,) in await connection.execute("SELECT name FROM migrations")}
        if unknown := applied - scripts.keys():
            raise NewerSchema(f"the schema {schema} has had {min(unknown)}, which this version does not know")
        for name in sorted(scripts.keys() - applied):
            await connection.execute(scripts[name])
            await connection.execute("INSERT INTO migrations VALUES (%s)", [name])
