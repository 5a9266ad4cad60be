"""The work of `rebuild`."""

import time
from pathlib import Path

import click

from kahvehane.log.tables import TableLog
from kahvehane.runtime.database import database, migrations_of
from kahvehane_archive.index import adopt_files
from kahvehane_cli.archive_access import archive_of
from kahvehane_cli.instance import instance_at
from kahvehane_cli.maintenance import progress_bar
from kahvehane_lobby.tables.states import TableStates
from kahvehane_projections.rebuild import rebuild
from kahvehane_tournaments import index


async def run_rebuild(data: Path) -> None:
    async with instance_at(data) as (settings, bus), archive_of(settings) as archive:
        began = time.monotonic()
        if settings.archive_url and (adopted := await adopt_files(archive, bus)):
            click.echo(f"Found {adopted} archived tables that the index lacked.")
        async with (
            database(settings.database_url, "lobby", migrations_of("lobby")) as lobby,
            TableStates(lobby).rebuilding() as table_states,
        ):
            with progress_bar("Rebuilding", sum((await TableLog(bus).lengths()).values())) as progress:
                done = await rebuild(settings.database_url, bus, archive, progress, table_states)
        async with database(settings.database_url, "tournaments", migrations_of("tournaments")) as store:
            await index.forget(store)
        click.echo(f"Rebuilt from {done.commits} commits in {time.monotonic() - began:.1f} s.")
    if done.failed:
        click.echo(f"{done.failed} could not be used; `kahvehane audit` names them.", err=True)
