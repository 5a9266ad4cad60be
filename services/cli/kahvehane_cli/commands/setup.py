"""Fetch nats-server and PostgreSQL, and with backup_url restic, if they are missing or old. Needs no root."""

import click

from kahvehane.config.settings import read
from kahvehane_cli.running import command
from kahvehane_ops.local_servers.programs import NATS, POSTGRES, RESTIC, provide
from kahvehane_ops.offsite.settings import OffsiteSettings


@command
async def setup() -> None:
    for wanted in (NATS, POSTGRES, RESTIC) if read(OffsiteSettings).backup_url else (NATS, POSTGRES):
        program = provide(wanted)
        click.echo(f"{wanted.title} {'.'.join(map(str, program.version))}: {program.path}")
