"""Let a stopped site start without what it has lost, if there is no copy and no backup.

A PART is streams, database, archive or keys. This cannot be undone.
"""

from pathlib import Path
from typing import get_args

import click
from click import ClickException

from kahvehane_cli.options import SITE
from kahvehane_cli.running import command
from kahvehane_ops.instance import folder_in_use, instance_at
from kahvehane_ops.local_servers.folder import published_addresses
from kahvehane_ops.parts.losses import accept_losses
from kahvehane_ops.parts.problems import Part


@command
@click.argument("parts", nargs=-1, required=True, metavar="PART...", type=click.Choice(get_args(Part)))
@SITE
async def accept_loss(parts: tuple[Part, ...], data: Path) -> None:
    if published_addresses(data):
        raise ClickException(f"the site in {data} is running; stop it first")
    async with instance_at(data, compare_ids=False, given_up=parts) as instance:
        await accept_losses(instance, folder_in_use(data), parts)
    click.echo("The site can start again, without what was lost.")
    if "streams" in parts:
        click.echo(
            "Once it runs, `kahvehane catch-up projections` gives its archived tables the results they lack."
        )
