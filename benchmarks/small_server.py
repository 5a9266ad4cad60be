"""`python -m benchmarks.small_server`: 200 players on one core, with the load generator on another.

Half of them play tavla with each other, 60 play okey, and 40 play tavla against zor.
A turn takes 5 s, and the nightly backup and an outside copy are made meanwhile.
"""

import asyncio
import os
import secrets
import tempfile
import time
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import psutil
import uvloop

from benchmarks.meter import cpu_seconds
from kahvehane.client import Client, Refused
from kahvehane_ops.load.run import crowd
from kahvehane_ops.load.statistics import LoadStatistics
from kahvehane_tavla.cli.random_player import random_play
from kahvehane_tavla.rules import TAVLA
from tests.support.site import KAHVEHANE, Site

THINK = 5
SECONDS = 60
AGAINST_THE_COMPUTER = 40
ON_ONE_CORE = ("taskset", "--cpu-list", "0", KAHVEHANE)


async def play_the_computer(url: str, delay: float) -> None:
    await asyncio.sleep(delay)
    async with Client(url) as client:
        await client.enter("Solo")
        async with client.connect(await client.host("tavla", {"length": 11}, against="hard"), TAVLA) as seat:
            while turn := await seat.my_turn():
                await asyncio.sleep(THINK)
                with suppress(Refused):  # a roll that cannot be played passes by itself
                    await seat.send(random_play(seat.game, turn))


async def seconds_of(site: Site, *command: str | Path) -> float:
    began = time.monotonic()
    process = await asyncio.create_subprocess_exec(*ON_ONE_CORE, *command, "--data", site.data)
    assert await process.wait() == 0
    return time.monotonic() - began


async def peak_megabytes() -> int:
    """Of every process that this one has started, once a second."""
    peak = 0
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        peak = max(peak, await asyncio.to_thread(_bytes_of_children))
        await asyncio.sleep(1)
    return round(peak / 1e6)


def _bytes_of_children() -> int:
    used = 0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            used += child.memory_full_info().pss
    return used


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
        backup, copy, most_memory = await asyncio.gather(
            seconds_of(site, "nightly-backup", site.data.parent / "backups"),
            seconds_of(site, "offsite-backup"),
            peak_megabytes(),
        )
        used = cpu_seconds(site) - before
        print(statistics.report(SECONDS))
        print(f"CPU without the copies: {used.total() / SECONDS:.0%} of the core")
        print(f"The backup took {backup:.0f} s, and the outside copy {copy:.0f} s")
        print(f"Memory with both, at most: {most_memory} MB")
        for task in alone:
            assert task.cancel(), task.exception()


if __name__ == "__main__":
    os.sched_setaffinity(0, {1})
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "key").write_text(secrets.token_hex(32))
        store = {"backup_url": Path(folder, "store"), "backup_key_file": Path(folder, "key")}
        with Site(Path(folder, "data"), command=ON_ONE_CORE, bot_workers=1, **store) as running:
            uvloop.run(measure(running))
