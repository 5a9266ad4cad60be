"""Commands that take a record. They need no server."""

from pathlib import Path
from typing import TYPE_CHECKING

import click
from click import ClickException

from kahvehane.plugins.formats import export_formats
from kahvehane_cli.commands import TABLE, run

if TYPE_CHECKING:
    from kahvehane.records.table import Record
    from kahvehane.table.events import Event

URL = click.option("--url", default="http://127.0.0.1:8000", help="The site that a TABLE id is fetched from.")


@click.command()
@click.argument("source", metavar="FILE|TABLE")
@URL
@click.option("--turn", type=click.IntRange(0), help="Begin at this turn; into a pipe, print only it.")
@click.option(
    "--seat",
    type=click.IntRange(0),
    help="See it from this seat, counted from 0, with nothing that was hidden from it.",
)
@click.option("--moves", is_flag=True, help="Print only the list of turns, with the time that each took.")
def replay(source: str, url: str, turn: int | None, seat: int | None, moves: bool) -> None:
    """Step through a finished table with the arrow keys. Into a pipe, it prints every turn."""
    from kahvehane_cli.replaying import Replay

    if turn is None and (link := TABLE.fullmatch(source)) and link["turn"]:
        turn = int(link["turn"])
    Replay(_sound_record(source, url), seat).show(turn, moves)


@click.command()
@click.argument("source", metavar="FILE|TABLE")
@URL
@click.option(
    "--names", nargs=2, default=("White", "Black"), help="Those of seats 0 and 1. A record holds none."
)
def export(source: str, url: str, names: tuple[str, str]) -> None:
    """Print a match in its game's file format, such as .mat for GNU Backgammon."""
    from kahvehane.plugins.formats import no_export
    from kahvehane.refusal import Refused

    record = _sound_record(source, url)
    try:
        if record.game not in export_formats():
            raise no_export(record.game)
        click.echo(export_formats()[record.game].write(record, names).encode(), nl=False)
    except Refused as refused:
        raise ClickException(refused.detail) from None


def _sound_record(source: str, url: str) -> "Record[Event]":
    from kahvehane_audit.faults import Fault
    from kahvehane_audit.records import Unreadable, check_play, read_record

    try:
        record = read_record(run(_fetch(source, url)))
        check_play(record)
    except Unreadable as fault:
        raise ClickException(f"{source} is unreadable: {fault}") from None
    except Fault as fault:
        raise ClickException(f"{source} is not sound: {fault}") from None
    return record


async def _fetch(source: str, url: str) -> bytes:
    from kahvehane.client import Client
    from kahvehane_cli.verifying import read_file

    named = TABLE.fullmatch(source)
    if not named or Path(source).exists():  # noqa: ASYNC240
        return read_file(source)
    async with Client(named["site"] or url, patience=3) as client:
        return await client.record(named["table"])
