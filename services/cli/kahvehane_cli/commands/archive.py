"""Move ended tables, and old results, from JetStream to the archive now. `up` does it by itself.

The last line is JSON: how many tables and turns were moved, and the bytes that they now take.
"""

import asyncio
from pathlib import Path

import click
from msgspec import json

from kahvehane.config.settings import Settings, read
from kahvehane.table.ids import SPELLING
from kahvehane_archive.files import RESULT_FILE
from kahvehane_cli.options import SITE
from kahvehane_cli.running import command
from kahvehane_ops.archive_access import archive_of
from kahvehane_ops.instance import instance_at
from kahvehane_ops.maintenance.archiving import forget_file, forget_table, run_archive

_TRY_AGAIN_AFTER = 60
_FIND_OR_FORGET = "`kahvehane rebuild` looks for its file, and `kahvehane archive --forget` gives up on it."


@command
@SITE
@click.option(
    "--older-than",
    type=click.IntRange(0, 10**9),
    metavar="SECONDS",
    help="Since a table's last commit.  [default: the setting archive_after_seconds]",
)
@click.option(
    "--repeat",
    is_flag=True,
    help="Go on for ever, at each archive_every_seconds. Any number may run at once.",
)
@click.option(
    "--forget", metavar="FILE", help="Only give up on this archive file, or table, which is lost for good."
)
async def archive(data: Path, older_than: int | None, repeat: bool, forget: str | None) -> None:
    if forget:
        await _forget(data, forget)
    elif repeat:
        await _keep_archiving(data, older_than)
    else:
        await _archive(data, older_than, wait=True)


async def _archive(data: Path, older_than: float | None, wait: bool) -> None:
    done, mended, unindexed = await run_archive(data, older_than, wait)
    if mended:
        click.echo(f"Mended {mended} archived tables that a crash of NATS had brought back.", err=True)
    for table, reason in done.left.items():
        advice = _FIND_OR_FORGET if table in unindexed else "See `kahvehane audit --table`."
        click.echo(f"{table} stays in JetStream: {reason}. {advice}", err=True)
    click.echo(json.encode({"tables": done.tables, "turns": done.turns, "bytes": done.bytes}))


async def _keep_archiving(data: Path, older_than: float | None) -> None:
    while pause := read(Settings).archive_every_seconds:
        try:
            await _archive(data, older_than, wait=False)
        except Exception as fault:
            click.echo(f"Archiving will be tried again: {str(fault) or repr(fault)}", err=True)
            pause = min(pause, _TRY_AGAIN_AFTER)
        await asyncio.sleep(pause)


async def _forget(data: Path, name: str) -> None:
    async with instance_at(data) as instance, archive_of(instance.settings, to_change=True) as archive:
        if SPELLING.fullmatch(name):
            await forget_table(instance, archive, name)
            click.echo(f"Forgot {name}. If its file turns up, put it back and run `kahvehane rebuild`.")
            return
        lost = await forget_file(instance, archive, name)
    if RESULT_FILE.fullmatch(name):
        click.echo("It held results, and has been written again from the index.")
        return
    click.echo(f"Forgot {len(lost)} tables. If the file turns up, put it back and run `kahvehane rebuild`.")
