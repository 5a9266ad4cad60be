"""Fetch nats-server and PostgreSQL, if this machine lacks them or NATS is old. Needs no root."""

import click

from kahvehane_cli.running import command
from kahvehane_ops.local_servers.programs import NATS, POSTGRES, provide


@command
async def setup() -> None:
    for wanted in (NATS, POSTGRES):
        program = provide(wanted)
        click.echo(f"{wanted.title} {'.'.join(map(str, program.version))}: {program.path}")
