"""Step through a finished table with the arrow keys. Into a pipe, it prints every turn."""

import click

from kahvehane_audit.replaying import Replay
from kahvehane_cli.options import SITE_OF_TABLE, TABLE
from kahvehane_cli.records import sound_record


@click.command(help=__doc__)
@click.argument("source", metavar="FILE|TABLE")
@SITE_OF_TABLE
@click.option("--turn", type=click.IntRange(0), help="Begin at this turn; into a pipe, print only it.")
@click.option(
    "--seat",
    type=click.IntRange(0),
    help="See it from this seat, counted from 0, with nothing that was hidden from it.",
)
@click.option("--moves", is_flag=True, help="Print only the list of turns, with the time that each took.")
def replay(source: str, url: str, turn: int | None, seat: int | None, moves: bool) -> None:
    if turn is None and (link := TABLE.fullmatch(source)) and link["turn"]:
        turn = int(link["turn"])
    Replay(sound_record(source, url), seat).show(turn, moves)
