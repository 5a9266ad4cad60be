"""The command line. Each command imports what it needs, so `serve` loads only the service that it runs."""

import sys
from collections.abc import Coroutine
from pathlib import Path
from typing import Literal, TypeVar, get_args

import click
import uvloop
from click import ClickException

from kahvehane import installed
from kahvehane.refusal import Refused
from kahvehane.runtime.settings import BadSetting
from kahvehane.table.events import Level

T = TypeVar("T")
LEVEL = click.option(
    "--level", type=click.Choice(get_args(Level)), default="medium", help="Which bot to ask."
)
FOLDER = click.Path(file_okay=False, path_type=Path)
RUNNING = click.option("--data", type=FOLDER, default="data", help="The data folder of the running site.")
DAYS = click.option(
    "--days", type=click.FloatRange(0, 36_500, min_open=True), help="For this long, not for good."
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="kahvehane")
def main() -> None:
    """Turkish tavla and okey online, with dice and tiles that anyone can verify."""


@main.command()
@click.option("--host", help="Address to listen on; 0.0.0.0 lets other machines in.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(1, 65535), help="Port of the site.  [default: 8000]")
@click.option("--data", type=FOLDER, default="data", help="Folder for games, keys and logs.")
@click.option("--set", "overrides", multiple=True, metavar="KEY=VALUE", help="Override a setting.")
def up(host: str | None, port: int | None, data: Path, overrides: tuple[str, ...]) -> None:
    """Run the whole site, until Ctrl-C.

    Starts a private NATS and PostgreSQL, unless KAHVEHANE_NATS_URL and KAHVEHANE_DATABASE_URL name others,
    and every service. Whatever dies is started again.
    """
    from kahvehane_cli.up import run_site

    flags = [f"{name}={value}" for name, value in (("host", host), ("port", port)) if value]
    _run(run_site(data, [*overrides, *flags]))


@main.command()
@click.argument("service", type=click.Choice(installed.service_names()))
def serve(service: str) -> None:
    """Run one service, configured by KAHVEHANE_* environment variables."""
    _run(installed.service(service)())


@main.command()
def setup() -> None:
    """Fetch nats-server and PostgreSQL, if this machine lacks them. Needs no root."""
    from kahvehane_cli.private.programs import NATS, POSTGRES, provide

    async def provide_both() -> None:
        for wanted in (NATS, POSTGRES):
            program = provide(wanted)
            click.echo(f"{wanted.title} {'.'.join(map(str, program.version))}: {program.path}")

    _run(provide_both())


@main.command()
@click.option("--url", default="http://127.0.0.1:8000", help="The site to play on.")
@click.option("--game", type=click.Choice(installed.game_names()), default="tavla")
@click.option("--tables", type=click.IntRange(1, 100_000), default=10, help="Tables in play at once.")
@click.option("--think-ms", type=click.IntRange(0), default=500, help="Mean pause before each turn.")
@click.option(
    "--seconds", type=click.FloatRange(0, 86_400, min_open=True), default=10, help="How long to measure."
)
@click.option("--records", type=FOLDER, help="Save each finished table's record here, as <id>.json.")
def load(url: str, game: str, tables: int, think_ms: int, seconds: float, records: Path | None) -> None:
    """Play random legal matches through the public API, and print one line of JSON."""
    from msgspec import json

    from kahvehane_cli.load.run import measure

    click.echo(json.encode(_run(measure(url, game, tables, think_ms / 1000, seconds, records))))


@main.group()
def moderate() -> None:
    """Read players' reports, and act on them. PLAYER is an id, or a registered name."""


@moderate.command()
@RUNNING
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def reports(data: Path, as_json: bool) -> None:
    """List the open reports, with what the accused said at the table."""
    from kahvehane_cli.moderation import list_reports

    _run(list_reports(data, as_json))


@moderate.command()
@click.argument("player")
@RUNNING
@DAYS
def mute(player: str, data: Path, days: float | None) -> None:
    """Keep a player from chatting."""
    _sanction(data, player, "mute", days)


@moderate.command()
@click.argument("player")
@RUNNING
@DAYS
def ban(player: str, data: Path, days: float | None) -> None:
    """Shut a player out, and close their open sockets."""
    _sanction(data, player, "ban", days)


@moderate.command()
@click.argument("player")
@RUNNING
def pardon(player: str, data: Path) -> None:
    """Lift a mute or a ban, or dismiss the reports on a player."""
    _sanction(data, player, "pardon", None)


def _sanction(data: Path, player: str, measure: Literal["mute", "ban", "pardon"], days: float | None) -> None:
    from kahvehane.messages.lobby import Sanction
    from kahvehane_cli.moderation import sanction

    _run(sanction(data, Sanction(player, measure, days)))


@main.group()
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


@main.group()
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


def _run(work: Coroutine[None, None, T]) -> T:
    """What the user can put right ends in one line. A traceback means a fault of ours."""
    try:
        return uvloop.run(work)
    except (BadSetting, Refused, OSError) as error:
        raise ClickException(str(error)) from None
