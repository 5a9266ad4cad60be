"""Reaching a site's servers, for an operator's commands. If the site is stopped, they are run meanwhile."""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

import nats.errors
from click import ClickException
from msgspec.structs import replace
from psycopg import OperationalError

from kahvehane.config.settings import Settings, read
from kahvehane.log.commit import NewerFormat
from kahvehane.log.shards import stream_names
from kahvehane.log.streams import read_last
from kahvehane.log.tables import TableLog
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.database import Database, NewerSchema, connect_directly, database, migrations_of
from kahvehane.runtime.nats_login import connect
from kahvehane_ops.local_servers.folder import (
    KEY_FILES,
    Addresses,
    DataFolder,
    command_lock,
    published_addresses,
    require_no_unfinished_restore,
)
from kahvehane_ops.local_servers.nats import start_nats
from kahvehane_ops.local_servers.nats_users import ADMIN
from kahvehane_ops.local_servers.postgres import start_postgres
from kahvehane_ops.local_servers.supervisor import Supervisor
from kahvehane_ops.parts.in_database import connected, identity_in_database, identity_problems
from kahvehane_ops.parts.in_folder import require_whole_folder
from kahvehane_ops.parts.in_streams import identity_in_streams
from kahvehane_ops.parts.problems import Part, foreign, refuse

_RUNNING_SERVERS_TIMEOUT = 15
_STARTING_SERVERS_TIMEOUT = 120  # a large store takes a while to open
_WRONG_PASSWORD = (
    "PostgreSQL refuses the password: the database (postgres/), or the password (secrets/ or database_url), "
    "is another site's"
)


class Instance(NamedTuple):
    settings: Settings
    bus: Bus

    def schema(self, service: str) -> AbstractAsyncContextManager[Database]:
        return database(self.settings.database_url, service, migrations_of(service))

    async def commit_count(self) -> int:
        return sum((await TableLog(self.bus).lengths()).values())


def folder_in_use(data: Path) -> Path | None:
    """None where the environment names both servers, as in a container."""
    settings = read(Settings)
    return None if settings.nats_url and settings.database_url else data


def with_key_files(settings: Settings, data: Path) -> Settings:
    """Those that the settings do not name are the folder's."""
    keys = {
        setting: getattr(settings, setting) or str(data / "secrets" / file)
        for setting, file in KEY_FILES.values()
    }
    return replace(settings, **keys)


@asynccontextmanager
async def instance_at(
    data: Path | None, *, new: int = 0, compare_ids: bool = True, given_up: Collection[Part] = ()
) -> AsyncIterator[Instance]:
    """The environment's servers and key files, and where it names none, those of the folder.

    `new` makes the folder, with that many NATS nodes. The parts that are `given_up` may be missing from it.
    """
    settings = read(Settings)
    max_wait = _RUNNING_SERVERS_TIMEOUT
    async with AsyncExitStack() as stack:
        if data:
            published = published_addresses(data)
            usual_archive = str((data / "archive").absolute()) if (data / "run").is_dir() or new else ""
            archive_url = settings.archive_url or (published and published.archive_url) or usual_archive
            if folder_in_use(data):
                if not new:
                    require_started(data)
                found = await stack.enter_async_context(_servers_of(data, settings, new, given_up))
                settings = replace(
                    settings,
                    nats_url=settings.nats_url or found.nats_url,
                    database_url=settings.database_url or found.database_url,
                )
                max_wait = _RUNNING_SERVERS_TIMEOUT if found.url else _STARTING_SERVERS_TIMEOUT
            settings = with_key_files(replace(settings, archive_url=archive_url), data)
        bus = await connect_to_servers(settings, max_wait)
        stack.push_async_callback(bus.close)
        try:
            if compare_ids and not new:
                await _require_one_site(settings, bus)
            yield Instance(settings, bus)
        except (Unavailable, OperationalError, nats.errors.Error) as silence:
            raise ClickException(
                f"part of the site is not answering: {str(silence).splitlines()[0]}"
            ) from None
        except (NewerFormat, NewerSchema) as newer:
            raise ClickException(f"a later version of Kahvehane wrote this: {newer}") from None


def require_started(data: Path) -> None:
    if not (data / "run/up.lock").exists():
        require_no_unfinished_restore(data)
        raise ClickException(f"no site has been started in {data}; name its folder with --data")


async def _require_one_site(settings: Settings, bus: Bus) -> None:
    """Or a command could rebuild one site's database from another's streams, or from none."""
    streams = await identity_in_streams(bus)
    async with connected(settings.database_url) as connection:
        refuse(await identity_problems(connection, streams, await identity_in_database(connection)))


@asynccontextmanager
async def database_in_folder(data: Path) -> AsyncIterator[str]:
    """The URL of a folder's own database, whatever the environment names and whatever else it has lost."""
    if not (data / "postgres/data/PG_VERSION").exists():
        raise ClickException("it has no database")
    async with command_lock(data):
        if published := published_addresses(data):
            yield published.database_url
            return
        async with _taken(data) as (folder, supervisor):
            url = await start_postgres(folder, supervisor)
            await supervisor.unless_a_child_fails(_reach_database(url, _STARTING_SERVERS_TIMEOUT))
            yield url


@asynccontextmanager
async def _servers_of(
    data: Path, settings: Settings, new: int, given_up: Collection[Part]
) -> AsyncIterator[Addresses]:
    """Those of the running site. If it is stopped, they are run for as long as the block lasts."""
    while True:
        async with command_lock(data):
            if new or not DataFolder.is_in_use(data):
                async with _taken(data) as (folder, supervisor):
                    if not new:
                        require_whole_folder(folder.path, settings, given_up)
                    sync_interval = "120s" if new else settings.sync_interval
                    nats_url = (
                        settings.nats_url or start_nats(folder, supervisor, sync_interval, new).url_for()
                    )
                    database_url = settings.database_url or await start_postgres(folder, supervisor)
                    yield Addresses("", nats_url, database_url, {})
                return
            if published := published_addresses(data):
                break
        await asyncio.sleep(0.1)  # `up` is still starting them
    yield published


@asynccontextmanager
async def _taken(data: Path) -> AsyncIterator[tuple[DataFolder, Supervisor]]:
    folder = await DataFolder.take(data)
    supervisor = Supervisor(folder)
    try:
        yield folder, supervisor
    finally:
        await supervisor.stop(first=())
        folder.release()


async def _reach_database(url: str, max_wait: float) -> None:
    obstacle = "PostgreSQL does not answer"
    try:
        async with asyncio.timeout(max_wait):
            while True:
                try:
                    await (await connect_directly(url)).close()
                    return
                except OperationalError as error:
                    obstacle = f"PostgreSQL: {str(error).splitlines()[0]}"
                    if "password authentication failed" in obstacle:
                        refuse([foreign(_WRONG_PASSWORD)])
                    await asyncio.sleep(0.1)
    except TimeoutError:
        raise ClickException(f"gave up after {max_wait} s; {obstacle}") from None


async def connect_to_servers(settings: Settings, max_wait: float) -> Bus:
    await _reach_database(settings.database_url, max_wait)
    try:
        async with asyncio.timeout(max_wait):
            obstacle = "NATS does not answer, or refuses the password"
            bus = await connect(settings, ADMIN, quiet=True)
            obstacle = "a stream in NATS has no leader"
            await retry_on_outage(lambda: _has_leaders(bus), quietly=True)
    except TimeoutError:
        raise ClickException(f"gave up after {max_wait} s; {obstacle}") from None
    return bus


async def _has_leaders(bus: Bus) -> None:
    for stream in await stream_names(bus):
        await read_last(bus, stream, "nothing")
