"""Take back the Elo and çekirdek that an ended table gave, by appending a correction."""

from contextlib import suppress
from pathlib import Path

import click
from click import ClickException

from kahvehane.contracts.text import clean_text
from kahvehane.log.results import Annulment, ResultLog
from kahvehane.log.streams import Conflict
from kahvehane.table.ids import TableId
from kahvehane_archive.reader import ArchiveReader
from kahvehane_cli.options import SITE, table_id
from kahvehane_cli.running import command
from kahvehane_lobby.moderation.recording import record_operators_annulment
from kahvehane_ops.instance import instance_at


@command
@click.argument("table", type=table_id)
@SITE
@click.option(
    "--reason", required=True, help="Why. It is kept for good and shown at the table, so name nobody."
)
async def annul(table: str, data: Path, reason: str) -> None:
    # It needs no running site. If it is cut short after the act is recorded, the lobby does the rest.
    table = str(TableId.parse(table))
    reason = clean_text(reason)
    async with (
        instance_at(data) as instance,
        instance.schema("lobby") as lobby,
        instance.schema("archive") as index,
    ):
        results = ResultLog(instance.bus, ArchiveReader(index, instance.settings.archive_url))
        if not (result := await results.of(table)):
            raise ClickException(f"{table} has no result: it has not ended, or there is no such table")
        if await results.is_annulled(table):
            raise ClickException(f"{table} has been annulled before")
        at = await record_operators_annulment(lobby, result, reason)
        with suppress(Conflict):  # a moderator's `annul_all` has just taken it too
            await results.annul(Annulment(result, at))
    click.echo(f"{table} is annulled. What it gave is taken back; its record stays as it is.")
