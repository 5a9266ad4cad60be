"""Run one service, or several in one process, configured by KAHVEHANE_* environment variables.

It needs KAHVEHANE_NATS_URL, and most need KAHVEHANE_DATABASE_URL. To run them all, use `kahvehane up`.
"""

import gc
from functools import partial

import click

from kahvehane.config import installed
from kahvehane.runtime.process import Process
from kahvehane_cli.running import command
from kahvehane_ops.local_servers.nats_users import is_allowed
from kahvehane_ops.parts.serving import check_and_run


@command
@click.argument("services", type=click.Choice(installed.service_names()), nargs=-1, required=True)
async def serve(services: tuple[str, ...]) -> None:
    gc.disable()  # importing makes no garbage
    mains = {name: partial(check_and_run, name, installed.service(name)) for name in services}
    gc.freeze()
    gc.enable()
    await Process(mains, is_allowed).run()
