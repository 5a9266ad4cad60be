"""`/metrics` and `/healthz`, on a port of their own that the public never sees."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, Histogram, generate_latest

from kahvehane.telemetry.current_service import CURRENT_SERVICE
from kahvehane.telemetry.metrics import PerService, registry_of

_LAG_EVERY = 0.5
_IDLE_SECONDS = 75  # longer than between two scrapes

LAG = PerService(
    Histogram,
    "kahvehane_loop_lag_seconds",
    "How late the event loop runs a timer",
    buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2),
)


@asynccontextmanager
async def monitoring(host: str, port: int, healthy: Callable[[], bool]) -> AsyncIterator[int]:
    """Gives the port, which is any free one for 0."""

    async def metrics(_request: web.Request) -> web.Response:
        of_the_process = generate_latest()
        of_the_service = generate_latest(registry_of(CURRENT_SERVICE.get()))
        return web.Response(
            body=of_the_process + of_the_service, headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    async def health(_request: web.Request) -> web.Response:
        return web.Response(text="ok\n") if healthy() else web.Response(status=503, text="not connected\n")

    app = web.Application()
    app.add_routes([web.get("/metrics", metrics), web.get("/healthz", health)])
    runner = web.AppRunner(app, access_log=None, keepalive_timeout=_IDLE_SECONDS)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


async def keep_measuring_lag() -> None:
    while True:
        due = time.monotonic() + _LAG_EVERY
        await asyncio.sleep(_LAG_EVERY)
        LAG.labels().observe(max(0, time.monotonic() - due))
