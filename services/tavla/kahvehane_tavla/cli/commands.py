"""Commands for analysts."""

import sys
from pathlib import Path

import click
from click import ClickException
from msgspec import json

from kahvehane.plugins.cli import LEVEL_OPTION
from kahvehane.plugins.json_lines import answer_lines
from kahvehane.table.events import Level
from kahvehane_tavla.bot.evaluator import Evaluator, NoEngine, engine
from kahvehane_tavla.cli.analysis import (
    CubeQuestion,
    Decision,
    Question,
    choose_at,
    decide_cube,
    list_plays,
    summary_of,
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
    sys.exit(answer_lines(Question, list_plays))


@tavla.command("choose")
@LEVEL_OPTION
def choose_play(level: Level) -> None:
    """Say what the computer would play.

    Reads the same lines as "plays", and writes "id" and the "result" that it chooses. With "away", the
    points that the mover and the opponent still need, it plays for that match score.
    """
    evaluator = _engine()
    sys.exit(answer_lines(Decision, lambda decision: choose_at(level, evaluator, decision)))


@tavla.command()
def cube() -> None:
    """Say whether the hard computer would double, and whether it would take.

    Reads JSON Lines with "id", "mover", "opponent", "away", "cube" and "owner" ("mover" or null), and writes
    "id", "double" and "take". The mover is about to roll, and it is not the Crawford game.
    """
    _engine()
    sys.exit(answer_lines(CubeQuestion, decide_cube))


@tavla.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
def read(files: tuple[Path, ...]) -> None:
    """Read .mat files, and hold every play in them to the rules.

    Writes a line of JSON for each: "file", "length", "games", "score", "rolls" and "doubles", or "file"
    and "error". Exits with 1 if any had an error.
    """
    status = 0
    for file in files:
        summary = summary_of(file)
        status |= "error" in summary
        click.echo(json.encode({"file": click.format_filename(file.name), **summary}))
    sys.exit(status)


def _engine() -> Evaluator:
    try:
        return engine()
    except NoEngine as fault:
        raise ClickException(str(fault)) from None
