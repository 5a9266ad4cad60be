"""The work of `provision`."""

from pathlib import Path

import click
from click import ClickException
from nats.js.errors import APIError

from kahvehane.log.provision import copies_kept, provide_streams
from kahvehane.log.streams import stream_of
from kahvehane_cli.instance import instance_at
from kahvehane_cli.local_servers.folder import DataFolder
from kahvehane_cli.provisioning import finish_streams

_TOO_FEW_NODES = (10005, 10074)


async def run_provision(data: Path, shards: int | None, copies: int | None) -> None:
    async with instance_at(data) as (settings, bus):
        if remade := await finish_streams(bus, settings):
            click.echo(f"Made {', '.join(map(stream_of, remade))} again, so that tables can be archived.")
        kept = await copies_kept(bus)
        if copies and kept and copies != kept:
            raise ClickException(
                f"this site has --nats-nodes {kept}; to change that, back it up and restore it"
            )
        try:
            made = await provide_streams(
                bus, shards or settings.shards, copies or DataFolder.nats_nodes(data) or 1
            )
        except APIError as error:
            if error.err_code not in _TOO_FEW_NODES:
                raise
            raise ClickException(
                "too few NATS nodes answer to keep every copy; start them, and restart any that is mute"
            ) from None
    click.echo(f"Made {', '.join(made)}." if made else "Every stream is there already.")
