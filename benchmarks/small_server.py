"""`python -m benchmarks.small_server`: 200 players on one core, with the load generator on another.

Half of them play tavla with each other, 60 play okey, and 40 play tavla against zor. A turn takes 5 s.
"""

import asyncio
import os
import tempfile
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import uvloop

from benchmarks.meter import cpu_seconds, megabytes
from kahvehane.client import Client, Refused
from kahvehane_cli.load.run import crowd
from kahvehane_cli.load.statistics import LoadStatistics
from kahvehane_tavla.cli.random_player import random_play
from kahvehane_tavla.rules import TAVLA
from tests.support.site import KAHVEHANE, Site

THINK = 5
SECONDS = 60
AGAINST_THE_COMPUTER = 40


async def play_the_computer(url: str, delay: float) -> None:
    await asyncio.sleep(delay)
    async with Client(url) as client:
        await client.enter("Solo")
        async with client.connect(await client.host("tavla", {"length": 11}, against="hard"), TAVLA) as seat:
            while turn := await seat.my_turn():
                await asyncio.sleep(THINK)
                with suppress(Refused):  # a roll that cannot be played passes by itself
                    await seat.send(random_play(seat.game, turn))


async def measure(site: Site) -> None:
    statistics = LoadStatistics()
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(crowd(site.url, "tavla", 50, THINK, statistics))
        await stack.enter_async_context(crowd(site.url, "okey", 15, THINK, statistics))
        alone = [
            asyncio.create_task(play_the_computer(site.url, THINK * n / AGAINST_THE_COMPUTER))
            for n in range(AGAINST_THE_COMPUTER)
        ]
        await asyncio.sleep(2 * THINK)
        statistics.latencies.clear()
        before = cpu_seconds(site)
        await asyncio.sleep(SECONDS)
        used = cpu_seconds(site) - before
        print(statistics.report(SECONDS))
        print(f"CPU: {used.total() / SECONDS:.0%} of the core, {used['bots'] / SECONDS:.0%} for the computer")
        print(f"Memory: {sum(megabytes(site).values())} MB")
        for task in alone:
            assert task.cancel(), task.exception()


if __name__ == "__main__":
    os.sched_setaffinity(0, {1})
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(
            Path(folder, "data"), command=("taskset", "--cpu-list", "0", KAHVEHANE), bot_workers=1
        ) as running,
    ):
        uvloop.run(measure(running))
