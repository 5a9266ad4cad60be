"""Commands that take a record. They need no server."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click import ClickException

from kahvehane_cli.commands import TABLE, run

if TYPE_CHECKING:
    from kahvehane.record import Record
    from kahvehane.table.events import Event

URL = click.option("--url", default="http://127.0.0.1:8000", help="The site that a TABLE id is fetched from.")
_KEY = re.compile("[0-9a-fA-F]{64}")


@click.command()
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", type=click.Path(allow_dash=True, readable=False)
)
@click.option("--key", help="The site's public key in hex, or a file of them, such as its /api/keys.")
def verify(files: tuple[str, ...], key: str | None) -> None:
    """Check records: the seed, every roll and deal, every move, the clocks and the result.

    For a tournament's record: the draw, pairings and ranking, and each result whose table's record is given.

    Prints a line for each, which names its first fault. Exits with 0 if all are sound, 1 if one is not,
    and 2 if one cannot be read.
    """
    from kahvehane_cli.verifying import verdicts_on

    worst = 0
    for file, (status, words) in zip(
        files, verdicts_on(files, None if key is None else _keys_in(key)), strict=True
    ):
        click.echo(f"{click.format_filename(file)}: {words}")
        worst = max(worst, status)
    sys.exit(worst)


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
    from kahvehane import installed
    from kahvehane.plugins.formats import no_export
    from kahvehane.refusal import Refused

    record = _sound_record(source, url)
    try:
        if record.game not in installed.export_formats():
            raise no_export(record.game)
        click.echo(installed.export_formats()[record.game].write(record, names).encode(), nl=False)
    except Refused as refused:
        raise ClickException(refused.detail) from None


def _keys_in(key: str) -> list[str]:
    """Only a list of keys will do. A record names the key that signed it, and must not vouch for itself."""
    from msgspec import DecodeError, json

    from kahvehane.api.fairness import Keys

    try:
        text = key if _KEY.fullmatch(key.strip()) else Path(key).read_text("utf-8-sig", "replace")
    except OSError as error:
        raise click.BadParameter(
            f"it is not 64 hex digits, nor a file: {error.strerror}", param_hint="--key"
        ) from None
    try:
        keys = json.decode(text, type=Keys).keys
    except DecodeError:
        keys = text.split()
    if not (keys and all(map(_KEY.fullmatch, keys))):
        raise click.BadParameter(
            "the file must be a site's /api/keys, or hold only keys of 64 hex digits", param_hint="--key"
        )
    return keys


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
