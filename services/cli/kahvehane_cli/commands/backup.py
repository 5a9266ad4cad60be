"""Save the streams, archive, accounts and keys to FILE, or with - to standard output.

The file is a secret: its keys foretell every roll.
"""

import sys
from pathlib import Path

import click
from click import ClickException

from kahvehane_cli.options import SITE
from kahvehane_cli.running import command, progress_bar
from kahvehane_ops.backups.last_backup import note_backup
from kahvehane_ops.backups.room import require_room
from kahvehane_ops.backups.saving import back_up, require_whole_site, sizes_of, write_backup
from kahvehane_ops.backups.sources import PIPE
from kahvehane_ops.instance import folder_in_use, instance_at


@command
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@SITE
async def backup(file: Path, data: Path) -> None:
    if not file.parent.is_dir():
        raise click.BadParameter(f"there is no folder {file.parent}", param_hint="FILE")
    is_piped = file == PIPE
    if is_piped and sys.stdout.isatty():
        raise ClickException("a backup is no text for a terminal; send standard output to a file")
    async with instance_at(data) as instance:
        site = await require_whole_site(instance, folder_in_use(data))
        with progress_bar("Saving", await instance.commit_count()) as progress:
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
