"""Make every projection again from the log, and change over to them at once."""

import time
from pathlib import Path

import click

from kahvehane_archive.index import adopt_files
from kahvehane_cli.options import SITE
from kahvehane_cli.running import command, progress_bar
from kahvehane_ops.archive_access import archive_of
from kahvehane_ops.backups.deriving import rebuild_projections
from kahvehane_ops.instance import instance_at
from kahvehane_tournaments import index


@command
@SITE
async def rebuild(data: Path) -> None:
    async with instance_at(data) as instance, archive_of(instance.settings) as archive:
        began = time.monotonic()
        if instance.settings.archive_url and (adopted := await adopt_files(archive, instance.bus)):
            click.echo(f"Found {adopted} archived tables that the index lacked.")
        with progress_bar("Rebuilding", await instance.commit_count()) as progress:
            done = await rebuild_projections(instance, archive, progress)
        async with instance.schema("tournaments") as store:
            await index.forget(store)
        click.echo(f"Rebuilt from {done.commits} commits in {time.monotonic() - began:.1f} s.")
    if done.failed:
        click.echo(f"{done.failed} could not be used; `kahvehane audit` names them.", err=True)
