"""The work of `backup` and `restore`."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import click
from click import ClickException

from kahvehane.log.tables import TableLog
from kahvehane.runtime.settings import Settings, read
from kahvehane_cli.backups.last_backup import LastBackup, note_backup
from kahvehane_cli.backups.restoring import needs_a_folder, opened, restore
from kahvehane_cli.backups.saving import back_up, write_backup
from kahvehane_cli.instance import instance_at
from kahvehane_cli.maintenance import progress_bar

PIPE = Path("-")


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
