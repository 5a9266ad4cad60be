"""Erase the accounts that the backup in FILE, or with - on standard input, lists as erased.

`restore` does this by itself for the backups that it can see.
"""

from pathlib import Path

import click

from kahvehane_cli.options import BACKUP, SITE
from kahvehane_cli.running import command
from kahvehane_ops.backups import erasures
from kahvehane_ops.backups.reading import reading
from kahvehane_ops.backups.sources import name_of, seekable
from kahvehane_ops.instance import instance_at


@command
@BACKUP
@SITE
async def apply_erasures(file: Path, data: Path) -> None:
    with seekable(file) as source, reading(source, name_of(file)) as backup:
        players = erasures.erased_in(backup)
    async with instance_at(data) as instance:
        count = await erasures.apply_erasures(instance, players)
    click.echo(f"Accounts erased again: {count}, of {len(players)} that the backup lists.")
