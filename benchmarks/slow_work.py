"""`python -m benchmarks.slow_work`: how long a move takes while somebody keeps asking for slow work."""

import asyncio
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import aiohttp
import uvloop

from benchmarks.coffeehouse import fill
from kahvehane.client import Client
from kahvehane_okey.rules import OKEY
from kahvehane_ops.load.run import crowd
from kahvehane_ops.load.statistics import LoadStatistics
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.people import PASSWORD
from tests.support.planting import store
from tests.support.site import Site

TIMES = 10
EVERY = 1
MATCHES = 10_000


async def beside(title: str, statistics: LoadStatistics, work: Callable[[], Awaitable[object]]) -> None:
    statistics.latencies.clear()
    began = time.monotonic()
    for _ in range(TIMES):
        await work()
        await asyncio.sleep(EVERY)
    seconds = time.monotonic() - began
    report = statistics.report(seconds)
    took = 1000 * (seconds / TIMES - EVERY)
    print(
        f"{title}, {took:.0f} ms each: a move's p50 is {report.p50_ms} ms, its p99 {report.p99_ms}",
        flush=True,
    )


async def measure(site: Site) -> None:
    statistics = LoadStatistics()
    async with Client(site.url) as me, aiohttp.ClientSession(site.url, raise_for_status=True) as http:
        await me.register("Me", PASSWORD)
        await fill(site, me, [], MATCHES, span=60_000)  # so that all are of this year, even in January
        tables = [
            await store(site, OfflineTable(OKEY, seed, start=FAR_AHEAD).play().revealed())
            for seed in range(TIMES)
        ]

        async def download(path: str) -> None:
            async with http.get(path) as response:
                await response.read()

        async with crowd(site.url, "tavla", 100, 0.5, statistics):
            await beside("Nothing", statistics, lambda: asyncio.sleep(0))
            await beside("A new okey record", statistics, lambda: me.record(tables.pop()))
            await beside(
                "A year's board as CSV", statistics, lambda: download("/api/boards/tavla/csv?period=year")
            )
            await beside("A sign-in", statistics, lambda: me.sign_in("Me", PASSWORD))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "data")) as running:
        uvloop.run(measure(running))
