"""`kahvehane archive`."""

import asyncio
from contextlib import suppress
from pathlib import Path

import click
from click import ClickException
from msgspec import json

from kahvehane.config.settings import Settings, read
from kahvehane.log.consumer import until_checkpoints_consumed
from kahvehane.log.playtime import wall_time
from kahvehane.log.results import ResultLog
from kahvehane.log.tables import TableLog
from kahvehane.messaging.bus import Bus
from kahvehane.table.ids import SPELLING, TableId
from kahvehane.table.timing import milliseconds
from kahvehane_archive.archiver import Archiver
from kahvehane_archive.index import is_whole_in_jetstream
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.remnants import find_unindexed_remnants
from kahvehane_cli.archive_access import archive_of
from kahvehane_cli.instance import instance_at
from kahvehane_cli.local_servers.folder import published_addresses
from kahvehane_cli.maintenance.mending import give_up_on, mend
from kahvehane_cli.provisioning import finish_streams

_CONSUMERS_CATCH_UP_WITHIN = 10
_FIND_OR_FORGET = "`kahvehane rebuild` looks for its file, and `kahvehane archive --forget` gives up on it."


async def run_archive(data: Path, older_than: float | None) -> None:
    async with instance_at(data) as instance:
        settings, bus = instance
        settings.required("archive_url")
        age = settings.archive_after_seconds if older_than is None else older_than
        cutoff = wall_time() - milliseconds(age)
        await finish_streams(bus, settings)
        if age < _CONSUMERS_CATCH_UP_WITHIN and (published_addresses(data) or not (data / "run").exists()):
            await _let_consumers_catch_up(bus)
        async with archive_of(settings, to_change=True) as archive:
            archiver = Archiver(bus, archive, cutoff)
            await archiver.run()
            mended = await mend(instance, archive)
            unindexed = await find_unindexed_remnants(bus, archive)
    if mended:
        click.echo(f"Mended {mended} archived tables that a crash of NATS had brought back.", err=True)
    done = archiver.done
    for table, reason in done.left.items():
        advice = _FIND_OR_FORGET if table in unindexed else "See `kahvehane audit --table`."
        click.echo(f"{table} stays in JetStream: {reason}. {advice}", err=True)
    click.echo(json.encode({"tables": done.tables, "turns": done.turns, "bytes": done.bytes}))


async def keep_archiving(data: Path, older_than: float | None) -> None:
    while pause := read(Settings).archive_every_seconds:
        try:
            await run_archive(data, older_than)
        except Exception as fault:
            click.echo(f"Archiving will be tried again: {str(fault) or repr(fault)}", err=True)
        await asyncio.sleep(pause)


async def forget_file(data: Path, name: str) -> None:
    """`name` may also be the id of a table that has a result, and that no known file holds."""
    async with instance_at(data) as instance, archive_of(instance.settings, to_change=True) as archive:
        if SPELLING.fullmatch(name):
            await _require_lost(instance.bus, archive, name)
            await give_up_on(instance, archive, [name], file=None)
            click.echo(f"Forgot {name}. If its file turns up, put it back and run `kahvehane rebuild`.")
            return
        if not await archive.index.rows("SELECT 1 FROM files WHERE name = %s", name):
            raise ClickException(f"the archive has no file {name}; give its name as `kahvehane audit` does")
        tables = await archive.index.rows("SELECT table_id FROM tables WHERE file = %s", name)
        # One that JetStream still holds is archived again.
        lost = [table for (table,) in tables if not await is_whole_in_jetstream(instance.bus, table)]
        await give_up_on(instance, archive, lost, name)
    click.echo(f"Forgot {len(lost)} tables. If the file turns up, put it back and run `kahvehane rebuild`.")


async def _require_lost(bus: Bus, archive: ArchiveReader, table: str) -> None:
    if not await ResultLog(bus).has(table):
        raise ClickException(f"{table} has no result: it has not ended, or there is no such table")
    for (file,) in await archive.index.rows("SELECT file FROM tables WHERE table_id = %s", table):
        raise ClickException(f"{table} is in the archive file {file}; if that is lost, forget the file")
    head = await TableLog(bus, archive).head(TableId.parse(table))
    if head or await is_whole_in_jetstream(bus, table):
        raise ClickException(f"{table} is not lost: JetStream holds it")


async def _let_consumers_catch_up(bus: Bus) -> None:
    """So that a table which ended a moment ago is not passed over."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_CONSUMERS_CATCH_UP_WITHIN):
            await until_checkpoints_consumed(bus)
