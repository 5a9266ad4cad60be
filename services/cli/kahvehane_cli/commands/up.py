"""Run the whole site, until Ctrl-C.

Starts a private NATS and PostgreSQL, unless KAHVEHANE_NATS_URL and KAHVEHANE_DATABASE_URL name others,
and every service. Whatever dies is started again.
"""

from pathlib import Path

import click

from kahvehane_cli.options import FOLDER, NODES
from kahvehane_cli.running import command
from kahvehane_ops.up import run_site


@command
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
async def up(
    host: str | None,
    port: int | None,
    data: Path,
    overrides: tuple[str, ...],
    replicas: int,
    separate: bool,
    nats_nodes: int | None,
) -> None:
    flags = [f"{name}={value}" for name, value in (("host", host), ("port", port)) if value]
    await run_site(data, [*overrides, *flags], replicas, nats_nodes, separate)
