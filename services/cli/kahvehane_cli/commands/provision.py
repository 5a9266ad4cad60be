"""Make a new site on empty servers, or check that the parts of one belong together and add shards.

New shards are used within seconds, and no table moves.
"""

from pathlib import Path

import click
from click import ClickException
from msgspec.structs import replace
from nats.js.errors import APIError

from kahvehane.log.provision import copies_kept
from kahvehane_cli.options import NODES, SITE
from kahvehane_cli.running import command
from kahvehane_ops.instance import Instance, folder_in_use, instance_at
from kahvehane_ops.local_servers.folder import DataFolder
from kahvehane_ops.parts.marking import provide_site
from kahvehane_ops.provisioning import finish_streams, mend_archived_tables

_TOO_FEW_NODES = (10005, 10074)


@command
@SITE
@click.option("--shards", type=click.IntRange(1, 1000), help="Streams of tables, in all.  [default: 2]")
@click.option(
    "--nats-nodes",
    type=NODES,
    help="How many nodes keep a copy of each stream of a new site.  [default: 1]",
)
async def provision(data: Path, shards: int | None, nats_nodes: int | None) -> None:
    async with instance_at(data, compare_ids=False) as (settings, bus):
        kept = await copies_kept(bus)
        if nats_nodes and kept and nats_nodes != kept:
            raise ClickException(
                f"this site has --nats-nodes {kept}; to change that, back it up and restore it"
            )
        settings = replace(settings, shards=shards or settings.shards)
        copies = nats_nodes or DataFolder.nats_nodes(data) or 1
        try:
            made = await provide_site(settings, bus, folder_in_use(data), copies)
        except APIError as error:
            if error.err_code not in _TOO_FEW_NODES:
                raise
            raise ClickException(
                "too few NATS nodes answer to keep every copy; start them, and restart any that is mute"
            ) from None
        if remade := await finish_streams(bus, settings):
            click.echo(f"Made {', '.join(remade)} again, so that the archiver can purge.")
        await mend_archived_tables(Instance(settings, bus))
    click.echo(f"Made {', '.join(made)}." if made else "Every stream is there already.")
