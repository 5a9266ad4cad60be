"""Write the ended tables to a folder, as Parquet files with ids and no names.

Exits with 1 if a table could not be read, and was left out.
"""

from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

import click

from kahvehane_audit.dataset.reading import EndedTables
from kahvehane_cli.options import DAY, SITE
from kahvehane_cli.running import command, progress_bar
from kahvehane_ops.archive_access import archive_of
from kahvehane_ops.instance import instance_at
from kahvehane_projections.rewards.rules import day_of


@command
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@SITE
@click.option("--since", type=DAY, help="Only tables opened on this day or later.")
@click.option("--until", type=DAY, help="Only tables opened on this day or earlier.")
async def dataset(folder: Path, data: Path, since: datetime | None, until: datetime | None) -> bool:
    if not find_spec("duckdb"):
        raise click.ClickException("this command needs DuckDB: install Kahvehane with its extra `dataset`")
    from kahvehane_audit.dataset.writer import DatasetWriter

    first = (since or datetime.min).date()
    last = (until or datetime.max).date()
    if first > last:
        raise click.UsageError("--since is later than --until")
    count = 0
    async with instance_at(data) as instance, archive_of(instance.settings) as archive:
        tables = EndedTables(
            instance.bus, archive, lambda at: first <= day_of(at, instance.settings.timezone) <= last
        )
        with (
            DatasetWriter(folder) as writer,
            progress_bar("Reading", 2 * await instance.commit_count()) as progress,
        ):
            async for rows in tables.rows(progress):
                writer.add(rows)
                count += 1
            writer.finish()
    click.echo(f"Wrote {count} tables to {folder}.")
    for table in tables.unreadable:
        click.echo(f"{table} could not be read, and is left out; `kahvehane audit` says why.", err=True)
    return bool(tables.unreadable)
