"""Reaching the servers of a site that is running, for an operator's commands."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from click import ClickException
from msgspec import json
from msgspec.structs import replace

from kahvehane.bus import Bus, Unavailable
from kahvehane.runtime.settings import Settings, read
from kahvehane_cli.private.folder import Addresses

_PATIENCE = 3


def settings_at(data: Path) -> Settings:
    """The environment's, with the servers of the instance in `data` where it names none."""
    settings = read(Settings)
    if settings.nats_url and settings.database_url:
        return settings
    try:
        found = json.decode((data / "run/instance.json").read_bytes(), type=Addresses)
    except FileNotFoundError:
        raise ClickException(f"no site has been started in {data}; name its folder with --data") from None
    return replace(
        settings,
        nats_url=settings.nats_url or found.nats_url,
        database_url=settings.database_url or found.database_url,
    )


@asynccontextmanager
async def bus_at(data: Path) -> AsyncIterator[Bus]:
    try:
        bus = await asyncio.wait_for(
            Bus.connect(settings_at(data).nats_url, "operator", quiet=True), _PATIENCE
        )
    except TimeoutError:
        raise ClickException(f"the site in {data} is not running: its NATS server does not answer") from None
    try:
        yield bus
    except Unavailable as silence:
        raise ClickException(f"part of the site is not answering: {silence}") from None
    finally:
        await bus.connection.close()
