"""Reaching a site's servers, for an operator's commands. If the site is stopped, they are run meanwhile."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

import nats.errors
from click import ClickException
from msgspec.structs import replace
from psycopg import OperationalError

from kahvehane.bus import Bus, Unavailable
from kahvehane.log.commit import NewerFormat
from kahvehane.log.shards import stream_names
from kahvehane.log.streams import read_last
from kahvehane.runtime.database import NewerSchema, connect_directly
from kahvehane.runtime.nats_login import connect
from kahvehane.runtime.outage import retry_on_outage
from kahvehane.runtime.settings import Settings, read
from kahvehane_cli.local_servers.folder import (
    KEY_FILES,
    Addresses,
    DataFolder,
    command_lock,
    published_addresses,
)
from kahvehane_cli.local_servers.nats import start_nats
from kahvehane_cli.local_servers.nats_users import ADMIN
from kahvehane_cli.local_servers.postgres import start_postgres
from kahvehane_cli.local_servers.supervisor import Supervisor

_RUNNING_SERVERS_TIMEOUT = 15
_STARTING_SERVERS_TIMEOUT = 120  # a large store takes a while to open


class Instance(NamedTuple):
    settings: Settings
    bus: Bus


@asynccontextmanager
async def instance_at(data: Path, *, new: int = 0) -> AsyncIterator[Instance]:
    """The environment's servers and key files, and where it names none, those of the folder.

    `new` makes the folder, with that many NATS nodes.
    """
    settings = read(Settings)
    max_wait = _RUNNING_SERVERS_TIMEOUT
    keys = {
        setting: getattr(settings, setting) or str(data / "secrets" / file)
        for setting, file in KEY_FILES.values()
    }
    urls = [settings.nats_url, settings.database_url]
    published = published_addresses(data)
    usual_archive = str((data / "archive").absolute()) if (data / "run").is_dir() or new else ""
    archive_url = settings.archive_url or (published and published.archive_url) or usual_archive
    async with AsyncExitStack() as stack:
        if not all(urls):
            if not new and not (data / "run/up.lock").exists():
                raise ClickException(f"no site has been started in {data}; name its folder with --data")
            found = await stack.enter_async_context(_servers_of(data, settings, new))
            urls = [urls[0] or found.nats_url, urls[1] or found.database_url]
            max_wait = _RUNNING_SERVERS_TIMEOUT if found.url else _STARTING_SERVERS_TIMEOUT
        settings = replace(settings, nats_url=urls[0], database_url=urls[1], archive_url=archive_url, **keys)
        bus = await _connect(settings, max_wait)
        stack.push_async_callback(bus.connection.close)
        try:
            yield Instance(settings, bus)
        except (Unavailable, OperationalError, nats.errors.Error) as silence:
            raise ClickException(
                f"part of the site is not answering: {str(silence).splitlines()[0]}"
            ) from None
        except (NewerFormat, NewerSchema) as newer:
            raise ClickException(f"a later version of Kahvehane wrote this: {newer}") from None


@asynccontextmanager
async def _servers_of(data: Path, settings: Settings, new: int) -> AsyncIterator[Addresses]:
    """Those of the running site. If it is stopped, they are run for as long as the block lasts."""
    while True:
        async with command_lock(data):
            if new or not DataFolder.is_in_use(data):
                async with _own_servers(data, settings, new) as own:
                    yield own
                return
            if published := published_addresses(data):
                break
        await asyncio.sleep(0.1)  # `up` is still starting them
    yield published


@asynccontextmanager
async def _own_servers(data: Path, settings: Settings, new: int) -> AsyncIterator[Addresses]:
    folder = await DataFolder.take(data)
    supervisor = Supervisor(folder)
    try:
        nats_url = (
            settings.nats_url
            or start_nats(
                folder, supervisor, "120s" if new else settings.sync_interval, new or None
            ).url_for()
        )
        database_url = settings.database_url or await start_postgres(folder, supervisor)
        yield Addresses("", nats_url, database_url, {})
    finally:
        await supervisor.stop(first=())
        folder.release()


async def _connect(settings: Settings, max_wait: float) -> Bus:
    obstacle = "PostgreSQL does not answer"
    try:
        async with asyncio.timeout(max_wait):
            while True:
                try:
                    await (await connect_directly(settings.database_url)).close()
                    break
                except OperationalError as error:
                    obstacle = f"PostgreSQL: {str(error).splitlines()[0]}"
                    await asyncio.sleep(0.1)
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
