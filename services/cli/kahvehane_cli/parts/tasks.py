"""The work of `provision` and `accept-loss`."""

from collections.abc import Collection
from pathlib import Path

import click
from click import ClickException
from msgspec.structs import replace
from nats.js.errors import APIError

from kahvehane.log.provision import copies_kept
from kahvehane.log.streams import stream_of
from kahvehane_cli.instance import Instance, folder_in_use, instance_at
from kahvehane_cli.local_servers.folder import DataFolder, published_addresses
from kahvehane_cli.parts.marking import provide_site
from kahvehane_cli.parts.problems import Part
from kahvehane_cli.provisioning import finish_streams, mend_archived_tables

_TOO_FEW_NODES = (10005, 10074)


async def run_provision(data: Path, shards: int | None, copies: int | None) -> None:
    async with instance_at(data, compare_ids=False) as (settings, bus):
        kept = await copies_kept(bus)
        if copies and kept and copies != kept:
            raise ClickException(
                f"this site has --nats-nodes {kept}; to change that, back it up and restore it"
            )
        settings = replace(settings, shards=shards or settings.shards)
        copies = copies or DataFolder.nats_nodes(data) or 1
        try:
            made = await provide_site(settings, bus, folder_in_use(data), copies)
        except APIError as error:
            if error.err_code not in _TOO_FEW_NODES:
                raise
            raise ClickException(
                "too few NATS nodes answer to keep every copy; start them, and restart any that is mute"
            ) from None
        if remade := await finish_streams(bus, settings):
            click.echo(f"Made {', '.join(map(stream_of, remade))} again, so that tables can be archived.")
        await mend_archived_tables(Instance(settings, bus))
    click.echo(f"Made {', '.join(made)}." if made else "Every stream is there already.")


async def run_accept_loss(data: Path, parts: Collection[Part]) -> None:
    from kahvehane_cli.parts.losses import accept_losses

    if published_addresses(data):
        raise ClickException(f"the site in {data} is running; stop it first")
    async with instance_at(data, compare_ids=False, given_up=parts) as instance:
        await accept_losses(instance, folder_in_use(data), parts)
    click.echo("The site can start again, without what was lost.")
