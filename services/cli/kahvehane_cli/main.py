"""The command line."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from click.exceptions import NoArgsIsHelpError

from kahvehane.config import installed
from kahvehane.plugins.cli import cli_parts
from kahvehane_cli.commands import (
    FOLDER,
    NODES,
    Positive,
    TableOption,
    maintenance,
    moderate,
    records,
    run,
    server,
)
from kahvehane_cli.verify_command import verify

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # with the usual 700, looking for garbage takes a fifth of a start


@contextmanager
def _in_one_line(context: click.Context) -> Iterator[None]:
    """A mistake gets no usage above it."""
    try:
        yield
    except NoArgsIsHelpError:
        raise
    except click.UsageError as mistake:
        said = " ".join(mistake.format_message().split())
        raise click.UsageError(f"{said} (see {(mistake.ctx or context).command_path} --help)") from None


class _MainGroup(click.Group):
    """It adds each game's commands, and loads them only if they are asked for."""

    def list_commands(self, context: click.Context) -> list[str]:
        games = [name for name, part in cli_parts().items() if part.commands]
        return sorted([*self.commands, *games])

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name in self.commands:
            return self.commands[name]
        part = cli_parts().get(name)
        return part.commands if part else None

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        with _in_one_line(context):
            return super().parse_args(context, arguments)

    def invoke(self, context: click.Context) -> object:
        with _in_one_line(context):
            return super().invoke(context)


@click.group(cls=_MainGroup, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="kahvehane")
def main() -> None:
    """Turkish tavla and okey online, with dice and tiles that anyone can verify."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python would search every object for cycles as it exits


@main.command()
@click.option("--host", help="Address to listen on; 0.0.0.0 lets other machines in.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(1, 65535), help="Port of the site.  [default: 8000]")
@click.option("--data", type=FOLDER, default="data", help="Folder for games, keys and logs.")
@click.option("--set", "overrides", multiple=True, metavar="KEY=VALUE", help="Override a setting.")
@click.option("--replicas", type=click.IntRange(1, 64), default=1, help="Replicas of each service.")
@click.option("--separate", is_flag=True, help="Give each service its own process, instead of sharing two.")
@click.option(
    "--nats-nodes",
    type=NODES,
    help="NATS servers, each with a copy of every stream.  [default: as the folder was made, or 1]",
)
def up(
    host: str | None,
    port: int | None,
    data: Path,
    overrides: tuple[str, ...],
    replicas: int,
    separate: bool,
    nats_nodes: int | None,
) -> None:
    """Run the whole site, until Ctrl-C.

    Starts a private NATS and PostgreSQL, unless KAHVEHANE_NATS_URL and KAHVEHANE_DATABASE_URL name others,
    and every service. Whatever dies is started again.
    """
    from kahvehane_cli.up import run_site

    flags = [f"{name}={value}" for name, value in (("host", host), ("port", port)) if value]
    run(run_site(data, [*overrides, *flags], replicas, nats_nodes, separate))


@main.command()
@click.argument("services", type=click.Choice(installed.service_names()), nargs=-1, required=True)
def serve(services: tuple[str, ...]) -> None:
    """Run one service, or several in one process, configured by KAHVEHANE_* environment variables.

    It needs KAHVEHANE_NATS_URL, and most need KAHVEHANE_DATABASE_URL. To run them all, use `kahvehane up`.
    """
    gc.disable()  # importing makes no garbage
    mains = {name: installed.service(name) for name in services}
    from kahvehane_cli.serving import serve_together

    gc.freeze()
    gc.enable()
    run(serve_together(mains))


@main.command()
def setup() -> None:
    """Fetch nats-server and PostgreSQL, if this machine lacks them or NATS is old. Needs no root."""
    from kahvehane_cli.local_servers.programs import NATS, POSTGRES, provide

    async def provide_both() -> None:
        for wanted in (NATS, POSTGRES):
            program = provide(wanted)
            click.echo(f"{wanted.title} {'.'.join(map(str, program.version))}: {program.path}")

    run(provide_both())


@main.command()
@click.option("--url", default="http://127.0.0.1:8000", help="The site to play on.")
@click.option("--game", type=click.Choice(installed.game_names()), default="tavla", help="What to play.")
@click.option(
    "--option",
    "options",
    type=TableOption(),
    multiple=True,
    help="An option of each table, such as partners=true. It can be repeated.",
)
@click.option("--tables", type=click.IntRange(1, 100_000), default=10, help="Tables in play at once.")
@click.option("--think-ms", type=click.IntRange(0), default=500, help="Mean pause before each turn.")
@click.option("--seconds", type=Positive(86_400), default=10, help="How long to measure.")
@click.option(
    "--tournament",
    type=click.Choice(["knockout", "round-robin", "swiss"]),
    help="Play one whole tournament of this format instead, with no thinking time.",
)
@click.option("--players", type=click.IntRange(4, 256), default=8, help="The players of the tournament.")
@click.option("--records", type=FOLDER, help="Save each finished table's record here, as <id>.json.")
def load(
    url: str,
    game: str,
    options: tuple[tuple[str, Any], ...],
    tables: int,
    think_ms: int,
    seconds: float,
    tournament: str | None,
    players: int,
    records: Path | None,
) -> None:
    """Play random legal matches through the public API, and print one line of JSON."""
    from msgspec import json

    from kahvehane_cli.load.run import measure
    from kahvehane_cli.load.tournament import TournamentRun

    if tournament:
        chosen: Any = tournament.replace("-", "_")
        report = run(TournamentRun(url, game, dict(options)).play(chosen, players, records))
        click.echo(json.encode(report))
        sys.exit(0 if report.finished else 1)
    click.echo(json.encode(run(measure(url, game, tables, think_ms / 1000, seconds, records, dict(options)))))


for command in (
    verify,
    records.replay,
    records.export,
    maintenance.audit,
    maintenance.annul,
    maintenance.archive,
    maintenance.rebuild,
    maintenance.catch_up,
    maintenance.backup,
    maintenance.restore,
    maintenance.apply_erasures,
    maintenance.provision,
    maintenance.accept_loss,
    maintenance.nats_users,
    maintenance.inspect,
    moderate.moderate,
    server.server_files,
    server.nightly_backup,
    server.doctor,
):
    main.add_command(command)
