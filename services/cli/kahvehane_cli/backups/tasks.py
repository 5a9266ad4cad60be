"""The work of `backup`, `restore` and `apply-erasures`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO

import click
from click import ClickException

from kahvehane.config.settings import Settings, read
from kahvehane.log.tables import TableLog
from kahvehane_cli.backups.erasures import apply_erasures, erased_in, find_erasures
from kahvehane_cli.backups.last_backup import last_backup, note_backup
from kahvehane_cli.backups.reading import opened, reading
from kahvehane_cli.backups.restoring import needs_a_folder, require_empty_folder, restore
from kahvehane_cli.backups.room import require_room
from kahvehane_cli.backups.saving import back_up, require_whole_site, sizes_of, write_backup
from kahvehane_cli.instance import folder_in_use, instance_at
from kahvehane_cli.maintenance import progress_bar

PIPE = Path("-")


async def run_backup(data: Path, file: Path) -> None:
    is_piped = file == PIPE
    if is_piped and sys.stdout.isatty():
        raise ClickException("a backup is no text for a terminal; send standard output to a file")
    async with instance_at(data) as instance:
        site = await require_whole_site(instance, folder_in_use(data))
        with progress_bar("Saving", sum((await TableLog(instance.bus).lengths()).values())) as progress:
            if is_piped:
                manifest = await write_backup(instance, site, sys.stdout.buffer, progress)
            else:
                require_room(file.parent, (await sizes_of(instance)).as_backup, "the backup")
                manifest = await back_up(instance, site, file, progress)
    note_backup(data, manifest.made_at, was_restored=False, folder=None if is_piped else file.parent)
    place = "standard output" if is_piped else file
    saved = f"{sum(manifest.streams.values())} messages, {len(manifest.archive_files)} archive files"
    click.echo(f"Saved {saved}, the accounts and the keys to {place}.", err=is_piped)
    click.echo(
        "Keep it secret: it holds password hashes, and keys that foretell every roll and sign records.",
        err=is_piped,
    )


async def run_restore(data: Path, file: Path, nats_nodes: int, replaced: Path | None) -> None:
    folder = data if needs_a_folder(read(Settings)) else None
    if folder:
        require_empty_folder(folder)
        replaced = replaced or _moved_aside(folder)
    with _seekable(file) as source:
        backup = opened(source, _name_of(file))
        erasures = await find_erasures(_folders_of_backups(file, replaced), replaced)
        players = erasures.players | erased_in(backup)
        with backup.file, progress_bar("Restoring", 2 * sum(backup.manifest.streams.values())) as progress:
            done = await restore(backup, players, folder, nats_nodes, progress)
    click.echo(f"Restored. Unfinished tables, which go on and earn no rewards: {done.unfinished}.")
    click.echo(
        f"Accounts erased again: {done.erased}. Lists of erased accounts read: {len(erasures.sources) or 1}."
    )
    for unread in erasures.unread:
        click.echo(f"Could not read the list of erased accounts in {unread}.", err=True)
    if file == PIPE or erasures.unread or len(erasures.sources) <= 1:
        click.echo(
            "An account that was erased after this backup may be back. "
            "Before the site starts, give any later backup to `kahvehane apply-erasures`."
        )
    made_at = datetime.fromtimestamp(backup.manifest.made_at / 1000, UTC)
    click.echo(
        f"All else since {made_at:%Y-%m-%d %H:%M} UTC is undone: later bans are lifted, "
        "and the passwords and tokens of that time work again."
    )
    click.echo(f"Start the site with: kahvehane up --data {folder}" if folder else "Start the services.")


async def run_apply_erasures(data: Path, file: Path) -> None:
    with _seekable(file) as source, reading(source, _name_of(file)) as backup:
        players = erased_in(backup)
    async with instance_at(data) as (settings, _):
        count = await apply_erasures(settings.database_url, players)
    click.echo(f"Accounts erased again: {count}, of {len(players)} that the backup lists.")


def _moved_aside(folder: Path) -> Path | None:
    old = Path(f"{folder.absolute()}.old")
    return old if old.is_dir() else None


def _folders_of_backups(file: Path, replaced: Path | None) -> set[Path]:
    """The file's own, and those that the replaced site last backed up to."""
    folders = set() if file == PIPE else {file.parent.resolve(), file.resolve().parent}
    with suppress(OSError):
        if last := replaced and last_backup(replaced):
            folders |= {
                Path(each) for each in (last.folder, last.nightly_folder) if each and Path(each).exists()
            }
    return folders


def _name_of(file: Path) -> str:
    return "standard input" if file == PIPE else str(file)


@contextmanager
def _seekable(file: Path) -> Iterator[IO[bytes]]:
    """A zip is read from its end, so one that comes through a pipe is first copied to a temporary file."""
    with TemporaryFile() if file == PIPE else file.open("rb") as source:
        while file == PIPE and (chunk := sys.stdin.buffer.read(1 << 20)):
            require_room(Path(gettempdir()), 0, "the copy of standard input")
            source.write(chunk)
        yield source
