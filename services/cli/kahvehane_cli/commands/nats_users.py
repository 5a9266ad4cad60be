"""Print a NATS user for each service, as configuration. It takes their passwords from passwords.conf."""

import click

from kahvehane_ops.local_servers.nats_users import as_configuration


@click.command(help=__doc__)
def nats_users() -> None:
    click.echo(as_configuration(), nl=False)
