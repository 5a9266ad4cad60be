"""`kahvehane archive`."""

import asyncio
from contextlib import suppress
from pathlib import Path

import click
import psycopg
from click import ClickException
from msgspec import json

from kahvehane.bus import Bus
from kahvehane.log.consumer import passed_by_all
from kahvehane.log.streams import stream_of
from kahvehane.log.tables import TableLog
from kahvehane.playtime import wall_time
from kahvehane.runtime.settings import Settings, read
from kahvehane.table.timing import milliseconds
from kahvehane_archive.archiver import Archiver
from kahvehane_cli.archive_access import archive_of
from kahvehane_cli.instance import instance_at
from kahvehane_cli.local_servers.folder import published_addresses
from kahvehane_cli.provisioning import finish_streams

_CONSUMERS_CATCH_UP_WITHIN = 10


async def run_archive(data: Path, older_than: float | None) -> None:
    async with instance_at(data) as (settings, bus):
        settings.required("archive_url")
        age = settings.archive_after_seconds if older_than is None else older_than
        cutoff = wall_time() - milliseconds(age)
        await finish_streams(bus, settings)
        if age < _CONSUMERS_CATCH_UP_WITHIN and (published_addresses(data) or not (data / "run").exists()):
            await _let_consumers_catch_up(bus)
        async with archive_of(settings, to_change=True) as archive:
            archiver = Archiver(bus, archive, cutoff)
            await archiver.run()
    done = archiver.done
    for table, reason in done.left.items():
        click.echo(f"{table} stays in JetStream: {reason}. See `kahvehane audit --table`.", err=True)
    click.echo(json.encode({"tables": done.tables, "turns": done.turns, "bytes": done.bytes}))


async def keep_archiving(data: Path, older_than: float | None) -> None:
    while pause := read(Settings).archive_every_seconds:
        try:
            await run_archive(data, older_than)
        except (ClickException, OSError, psycopg.Error) as fault:
            click.echo(f"Archiving will be tried again: {fault}", err=True)
        await asyncio.sleep(pause)


async def forget_file(data: Path, name: str) -> None:
    async with instance_at(data) as (settings, _), archive_of(settings, to_change=True) as archive:
        tables = await archive.index.rows("SELECT 1 FROM tables WHERE file = %s", name)
        if not await archive.index.rows("DELETE FROM files WHERE name = %s RETURNING 1", name):
            raise ClickException(f"the archive has no file {name}; give its name as `kahvehane audit` does")
    click.echo(f"Forgot {len(tables)} tables. If the file turns up, put it back and run `kahvehane rebuild`.")


async def _let_consumers_catch_up(bus: Bus) -> None:
    """So that a table which ended a moment ago is not passed over."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_CONSUMERS_CATCH_UP_WITHIN):
            for shard, length in (await TableLog(bus).lengths()).items():
                while await passed_by_all(bus, stream_of(shard)) < length:  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
