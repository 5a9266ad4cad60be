"""What the database holds of the site's identity, and how far it has read the streams."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from typing import Literal, LiteralString, NamedTuple, TypeVar

from psycopg import OperationalError
from psycopg.abc import Params
from psycopg.errors import UndefinedTable
from psycopg.rows import AsyncRowFactory
from psycopg.types.json import Jsonb

from kahvehane.log.streams import RESULT_STREAM, TOURNAMENT_STREAM
from kahvehane.messaging.bus import Unavailable
from kahvehane.runtime.database import Connection, Queries, connect_directly, database, scripts_in
from kahvehane_ops.parts.in_streams import StreamsIdentity
from kahvehane_ops.parts.problems import Problem, cut_short_restore, foreign, lost

T = TypeVar("T")
State = Literal["creating", "restoring", "ready"]

_POSITIONS: list[tuple[str, str, LiteralString]] = [
    ("projections", RESULT_STREAM, "SELECT sequence FROM projections.position"),
    ("tournaments", RESULT_STREAM, "SELECT results FROM tournaments.positions"),
    ("tournaments", TOURNAMENT_STREAM, "SELECT tournaments FROM tournaments.positions"),
    ("tournaments", TOURNAMENT_STREAM, "SELECT sequence FROM tournaments.director_position"),
]
_MARK = """
    INSERT INTO identity (id, state) VALUES (%s, %s)
    ON CONFLICT (is_the_only_row) DO UPDATE SET id = excluded.id, state = excluded.state
"""


class DatabaseIdentity(NamedTuple):
    id: str
    state: State
    checkpoint: int
    ends: dict[str, int]


class Position(NamedTuple):
    reader: str
    stream: str
    sequence: int


class SiteConnection(Queries):
    """One connection to every schema. A table that has not been made has no rows."""

    def __init__(self, raw: Connection) -> None:
        self.raw = raw

    async def _fetch(self, query: LiteralString, values: Params, factory: AsyncRowFactory[T]) -> list[T]:
        with suppress(UndefinedTable):
            return await (await self.raw.cursor(row_factory=factory).execute(query, values)).fetchall()
        return []


@asynccontextmanager
async def connected(url: str) -> AsyncIterator[SiteConnection]:
    try:
        async with await connect_directly(url) as connection:
            yield SiteConnection(connection)
    except OperationalError as error:
        raise Unavailable(f"PostgreSQL: {error}") from None


@asynccontextmanager
async def holding_locks(url: str) -> AsyncIterator[SiteConnection]:
    """A lock is an open transaction's, since behind a pooler a session is not the client's own."""
    async with connected(url) as connection, connection.raw.transaction():
        await connection.raw.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield connection


@asynccontextmanager
async def identity_lock(url: str) -> AsyncIterator[None]:
    async with holding_locks(url) as connection:
        await connection.rows("SELECT pg_advisory_xact_lock(hashtext('the site''s identity'))")
        yield


async def identity_in_database(connection: SiteConnection) -> DatabaseIdentity | None:
    found = await connection.objects(
        DatabaseIdentity, "SELECT id, state, checkpoint, ends FROM site.identity"
    )
    return found[0] if found else None


async def has_lobby(connection: SiteConnection) -> bool:
    return bool(await connection.rows("SELECT 1 FROM lobby.migrations LIMIT 1"))


async def has_accounts(connection: SiteConnection) -> bool:
    return bool(await connection.rows("SELECT 1 FROM lobby.players LIMIT 1"))


async def saved_positions(connection: SiteConnection) -> list[Position]:
    return [
        Position(reader, stream, sequence)
        for reader, stream, query in _POSITIONS
        for sequence in await connection.column(query)
        if sequence
    ]


async def mark_database(url: str, site: str, state: State) -> None:
    async with database(url, "site", scripts_in(files("kahvehane_ops.parts") / "migrations")) as store:
        await store.rows(_MARK, site, state)


async def save_ends(connection: SiteConnection, ends: dict[str, int]) -> StreamsIdentity:
    """Returns what the streams should now be marked with."""
    statement = "UPDATE site.identity SET checkpoint = checkpoint + 1, ends = %s RETURNING id, checkpoint"
    [identity] = await connection.objects(StreamsIdentity, statement, Jsonb(ends))
    return identity


async def identity_problems(
    connection: SiteConnection, streams: StreamsIdentity | None, saved: DatabaseIdentity | None
) -> list[Problem]:
    """`streams` must have been read first, since the database is marked first."""
    if saved and saved.state == "restoring":
        return [cut_short_restore()]
    if not streams:
        gone = lost("streams", "the streams in NATS are missing, or are not this site's")
        return [gone] if saved and saved.state == "ready" else []
    if not saved:
        state = "is not this site's: it has no id" if await has_accounts(connection) else "is empty"
        return [lost("database", f"the database in PostgreSQL {state}")]
    if saved.id != streams.id:
        sites = f"{saved.id} and {streams.id}"
        return [foreign(f"the database in PostgreSQL and the streams in NATS are of two sites, {sites}")]
    if saved.checkpoint < streams.checkpoint:
        return [lost("database", "the database in PostgreSQL is an older copy than the streams in NATS")]
    return []
