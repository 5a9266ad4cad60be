"""The work of `annul`, `rebuild`, `backup`, `restore` and `provision`."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import click
from click import ClickException
from nats.js.errors import APIError

from kahvehane.ids import TableId
from kahvehane.log.provision import copies_kept, provide_streams
from kahvehane.log.results import Annulment, ResultLog
from kahvehane.log.streams import Conflict, stream_of
from kahvehane.log.tables import TableLog
from kahvehane.playtime import wall_time
from kahvehane.runtime.database import database, migrations_of
from kahvehane.runtime.settings import Settings, read
from kahvehane.text import clean_text
from kahvehane_archive.index import adopt_files
from kahvehane_cli.archive_access import archive_of
from kahvehane_cli.backups.last_backup import LastBackup, note_backup
from kahvehane_cli.backups.restoring import needs_a_folder, opened, restore
from kahvehane_cli.backups.saving import back_up, write_backup
from kahvehane_cli.instance import instance_at
from kahvehane_cli.local_servers.folder import DataFolder
from kahvehane_cli.maintenance import progress_bar
from kahvehane_cli.provisioning import finish_streams
from kahvehane_projections.rebuild import rebuild
from kahvehane_tournaments import index

PIPE = Path("-")
_TOO_FEW_NODES = (10005, 10074)


async def run_annul(data: Path, table: str, reason: str) -> None:
    table = str(TableId.parse(table))
    reason = clean_text(reason)
    async with instance_at(data) as (_, bus):
        if not (result := await ResultLog(bus).of(table)):
            raise ClickException(f"{table} has no result: it has not ended, or there is no such table")
        try:
            await ResultLog(bus).annul(Annulment(result, wall_time(), reason))
        except Conflict:
            raise ClickException(f"{table} has been annulled before") from None
    click.echo(f"{table} is annulled. What it gave is taken back; its record stays as it is.")


async def run_rebuild(data: Path) -> None:
    async with instance_at(data) as (settings, bus), archive_of(settings) as archive:
        began = time.monotonic()
        if settings.archive_url and (adopted := await adopt_files(archive, bus)):
            click.echo(f"Found {adopted} archived tables that the index lacked.")
        with progress_bar("Rebuilding", sum((await TableLog(bus).lengths()).values())) as progress:
            done = await rebuild(settings.database_url, bus, archive, progress)
        async with database(settings.database_url, "tournaments", migrations_of("tournaments")) as store:
            await index.forget(store)
        click.echo(f"Rebuilt from {done.commits} commits in {time.monotonic() - began:.1f} s.")
    if done.failed:
        click.echo(f"{done.failed} could not be used; `kahvehane audit` names them.", err=True)


async def run_backup(data: Path, file: Path) -> None:
    is_piped = file == PIPE
    if is_piped and sys.stdout.isatty():
        raise ClickException("a backup is no text for a terminal; send standard output to a file")
    async with instance_at(data) as instance:
        with progress_bar("Saving", sum((await TableLog(instance.bus).lengths()).values())) as progress:
            if is_piped:
                manifest = await write_backup(instance, sys.stdout.buffer, progress)
            else:
                manifest = await back_up(instance, file, progress)
    note_backup(data, LastBackup(manifest.made_at, was_restored=False))
    place = "standard output" if is_piped else file
    messages = sum(manifest.streams.values())
    click.echo(f"Saved {messages} messages, the accounts and the keys to {place}.", err=is_piped)
    click.echo(
        "Keep it secret: it holds password hashes, and keys that foretell every roll and sign records.",
        err=is_piped,
    )


async def run_restore(data: Path, file: Path, nats_nodes: int) -> None:
    folder = data if needs_a_folder(read(Settings)) else None
    with _seekable(file) as source:
        archive, manifest = opened(source, "standard input" if file == PIPE else str(file))
        with archive, progress_bar("Restoring", 2 * sum(manifest.streams.values())) as progress:
            unfinished = await restore(archive, manifest, folder, nats_nodes, progress)
    click.echo(f"Restored. Unfinished tables, which go on and earn no rewards: {unfinished}.")
    click.echo(f"Start the site with: kahvehane up --data {folder}" if folder else "Start the services.")


@contextmanager
def _seekable(file: Path) -> Iterator[IO[bytes]]:
    """A zip is read from its end, so one that comes through a pipe is first copied to a temporary file."""
    with TemporaryFile() if file == PIPE else file.open("rb") as source:
        if file == PIPE:
            shutil.copyfileobj(sys.stdin.buffer, source)
        yield source


async def run_provision(data: Path, shards: int | None, copies: int | None) -> None:
    async with instance_at(data) as (settings, bus):
        if remade := await finish_streams(bus, settings):
            click.echo(f"Made {', '.join(map(stream_of, remade))} again, so that tables can be archived.")
        kept = await copies_kept(bus)
        if copies and kept and copies != kept:
            raise ClickException(
                f"this site has --nats-nodes {kept}; to change that, back it up and restore it"
            )
        try:
            made = await provide_streams(
                bus, shards or settings.shards, copies or DataFolder.nats_nodes(data) or 1
            )
        except APIError as error:
            if error.err_code not in _TOO_FEW_NODES:
                raise
            raise ClickException(
                "too few NATS nodes answer to keep every copy; start them, and restart any that is mute"
            ) from None
    click.echo(f"Made {', '.join(made)}." if made else "Every stream is there already.")
