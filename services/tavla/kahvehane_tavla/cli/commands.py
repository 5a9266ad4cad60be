"""Commands for analysts."""

import sys

import click
from click import ClickException

from kahvehane.plugins.cli import LEVEL_OPTION
from kahvehane.plugins.json_lines import answer_lines
from kahvehane.table.events import Level
from kahvehane_tavla.bot.evaluator import NoEngine, engine
from kahvehane_tavla.cli.analysis import Decision, Question, choose_at, list_plays


@click.group()
def tavla() -> None:
    """Tools for analysts. They need no server."""


@tavla.command()
def plays() -> None:
    """List the positions that a roll can reach.

    Reads JSON Lines with "id", "mover", "opponent" and "dice" from standard input, and writes "id" and
    "results" for each. A side is 25 counts: its own points 1 to 24, then the bar.
    """
    sys.exit(answer_lines(Question, list_plays))


@tavla.command("choose")
@LEVEL_OPTION
def choose_play(level: Level) -> None:
    """Say what the computer would play.

    Reads the same lines as "plays", and writes "id" and the "result" that it chooses. With "away", the
    points that the mover and the opponent still need, it plays for that match score.
    """
    try:
        evaluator = engine()
    except NoEngine as fault:
        raise ClickException(str(fault)) from None
    sys.exit(answer_lines(Decision, lambda decision: choose_at(level, evaluator, decision)))
