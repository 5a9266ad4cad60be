import sys
from typing import get_args

import click
from click import ClickException

from kahvehane.table.events import Level

LEVEL = click.option(
    "--level", type=click.Choice(get_args(Level)), default="medium", help="Which bot to ask."
)


@click.group()
def tavla() -> None:
    """Tools for analysts. They need no server."""


@tavla.command()
def plays() -> None:
    """List the positions that a roll can reach.

    Reads JSON Lines with "id", "mover", "opponent" and "dice" from standard input, and writes "id" and
    "results" for each. A side is 25 counts: its own points 1 to 24, then the bar.
    """
    from kahvehane_cli.analysts.lines import answer_lines
    from kahvehane_cli.analysts.tavla import Question, list_plays

    sys.exit(answer_lines(Question, list_plays))


@tavla.command("choose")
@LEVEL
def choose_play(level: Level) -> None:
    """Say what the computer would play.

    Reads the same lines as "plays", and writes "id" and the "result" that it chooses. With "away", the
    points that the mover and the opponent still need, it plays for that match score.
    """
    from kahvehane_bots.tavla.evaluator import NoEngine, engine
    from kahvehane_cli.analysts.lines import answer_lines
    from kahvehane_cli.analysts.tavla import Decision, choose_at

    try:
        evaluator = engine()
    except NoEngine as fault:
        raise ClickException(str(fault)) from None
    sys.exit(answer_lines(Decision, lambda decision: choose_at(level, evaluator, decision)))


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
    from kahvehane_cli.analysts.lines import answer_lines
    from kahvehane_cli.analysts.okey import Hand, check_hand

    sys.exit(answer_lines(Hand, check_hand))


@okey.command()
@LEVEL
def choose(level: Level) -> None:
    """Say what the computer would do.

    Reads JSON Lines with "id", "indicator", "tiles" and "discards" (those lying face up) from standard
    input. For 14 tiles and an "offered" discard it writes "take"; for 15 tiles, "discard".
    """
    from kahvehane_cli.analysts.lines import answer_lines
    from kahvehane_cli.analysts.okey import Choice, choose_at

    sys.exit(answer_lines(Choice, lambda choice: choose_at(level, choice)))
