"""Play random legal matches through the public API, and print one line of JSON."""

import asyncio
from pathlib import Path
from typing import Any

import click
from msgspec import json

from kahvehane.config import installed
from kahvehane.tournament.formats import FORMATS
from kahvehane_cli.options import FOLDER, Positive
from kahvehane_cli.running import command
from kahvehane_ops.load.run import crowd
from kahvehane_ops.load.statistics import LoadStatistics
from kahvehane_ops.load.tournament import TournamentRun

_FORMATS = {name.replace("_", "-"): name for name in FORMATS}


def _table_option(text: str) -> tuple[str, Any]:
    """A value is JSON, or else plain text."""
    name, _, value = text.partition("=")
    if not (name and value):
        raise ValueError(f"{text!r} is not a name, =, and a value, such as partners=true")
    try:
        return name, json.decode(value)
    except ValueError:
        return name, value


@command
@click.option("--url", default="http://127.0.0.1:8000", help="The site to play on.")
@click.option("--game", type=click.Choice(installed.game_names()), default="tavla", help="What to play.")
@click.option(
    "--option",
    "options",
    type=_table_option,
    metavar="NAME=VALUE",
    multiple=True,
    help="An option of each table, such as partners=true or opening=reroll. It can be repeated.",
)
@click.option("--tables", type=click.IntRange(1, 100_000), default=10, help="Tables in play at once.")
@click.option("--think-ms", type=click.IntRange(0), default=500, help="Mean pause before each turn.")
@click.option("--seconds", type=Positive(86_400), default=10, help="How long to measure.")
@click.option(
    "--tournament",
    type=click.Choice(sorted(_FORMATS)),
    help="Play one whole tournament of this format instead, with no thinking time.",
)
@click.option("--players", type=click.IntRange(4, 256), default=8, help="The players of the tournament.")
@click.option("--records", type=FOLDER, help="Save each finished table's record here, as <id>.json.")
async def load(
    url: str,
    game: str,
    options: tuple[tuple[str, Any], ...],
    tables: int,
    think_ms: int,
    seconds: float,
    tournament: str | None,
    players: int,
    records: Path | None,
) -> int:
    if tournament:
        report = await TournamentRun(url, game, dict(options)).play(_FORMATS[tournament], players, records)
        click.echo(json.encode(report))
        return not report.finished
    statistics = LoadStatistics()
    async with crowd(url, game, tables, think_ms / 1000, statistics, records, dict(options)):
        await asyncio.sleep(seconds)
    for error, times in statistics.errors.most_common(10):
        click.echo(f"{times} × {error}", err=True)
    click.echo(json.encode(statistics.report(seconds)))
    return 0
