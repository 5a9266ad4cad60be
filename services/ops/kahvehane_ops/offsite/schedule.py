"""Sending a copy every few minutes, and telling Prometheus how that goes."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import click
from prometheus_client import Gauge

from kahvehane.log.playtime import wall_time
from kahvehane.telemetry.current_service import CURRENT_SERVICE
from kahvehane.telemetry.metrics import registry_of
from kahvehane.telemetry.monitoring import monitoring
from kahvehane_ops.offsite.settings import OffsiteSettings
from kahvehane_ops.offsite.status import read_status

_TRY_AGAIN_AFTER = 60
_SHORTEST_PAUSE = 1


async def keep_sending(
    settings: OffsiteSettings, folder: Path, metrics: tuple[str, int], send: Callable[[], Awaitable[int]]
) -> None:
    """`metrics` is a host and a port.

    `send` runs a process and gives its exit status, so that no memory is held between runs.
    """
    url = settings.url
    every = settings.backup_every_seconds
    registry = registry_of(CURRENT_SERVICE.get())
    Gauge(
        "kahvehane_offsite_backup_ok",
        "1 while outside copies are sent on time, to a store that passes its checks",
        registry=registry,
    ).set_function(lambda: read_status(folder, url).is_well(every, wall_time()))
    Gauge(
        "kahvehane_offsite_backup_timestamp_seconds",
        "When the last outside copy was made, or 0",
        registry=registry,
    ).set_function(lambda: (read_status(folder, url).sent_at or 0) / 1000)
    async with monitoring(*metrics, healthy=lambda: True):
        if not url:
            click.echo("No outside copies are made, because backup_url is not set.", err=True)
            await asyncio.Future()
        while True:
            began = time.monotonic()
            has_failed = await send() != 0
            due = began + (min(every, _TRY_AGAIN_AFTER) if has_failed else every)
            await asyncio.sleep(max(due - time.monotonic(), _SHORTEST_PAUSE))
