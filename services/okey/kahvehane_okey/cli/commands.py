"""Commands for analysts."""

import sys

import click

from kahvehane.plugins.cli import LEVEL_OPTION
from kahvehane.plugins.json_lines import answer_lines
from kahvehane.table.events import Level
from kahvehane_okey.cli.analysis import Choice, Hand, check_hand, choose_at


@click.group()
def okey() -> None:
    """Tools for analysts. They need no server.

    A tile is r (red), k (black), b (blue) or y (yellow) with a number from 1 to 13, or f for a false joker.
    """


@okey.command()
def check() -> None:
    """Say whether a hand finishes, and how much of it can be arranged.

    Reads JSON Lines with "id", "indicator" and 14 or 15 "tiles" from standard input. Writes "id",
    "wins_by_groups", "wins_by_pairs", "max_grouped", "max_pairs" and "finishing_discards" for each.
    """
    sys.exit(answer_lines(Hand, check_hand))


@okey.command()
@LEVEL_OPTION
def choose(level: Level) -> None:
    """Say what the computer would do.

    Reads JSON Lines with "id", "indicator", "tiles" and "discards" (those lying face up) from standard
    input. For 14 tiles and an "offered" discard it writes "take"; for 15 tiles, "discard".
    """
    sys.exit(answer_lines(Choice, lambda choice: choose_at(level, choice)))
