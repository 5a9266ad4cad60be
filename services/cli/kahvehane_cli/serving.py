"""`kahvehane serve`: services in one process."""

from collections.abc import Mapping
from functools import partial

from kahvehane.runtime.process import Main, Process
from kahvehane_cli.local_servers.nats_users import is_allowed
from kahvehane_cli.parts.serving import require_own_parts


async def serve_together(mains: Mapping[str, Main]) -> None:
    checked = {name: partial(_check_and_run, name, main) for name, main in mains.items()}
    await Process(checked, is_allowed).run()


async def _check_and_run(service: str, main: Main) -> None:
    await require_own_parts(service)
    await main()
