"""`python -m benchmarks.compare OLD NEW`: what NEW uses, as a share of what OLD uses.

Each is a `kahvehane` command; install both in the same way. Name one twice to see the method's own error.
A shared machine changes speed from one second to the next. So paced sites are measured at the same time.
Flat out they would take the processor from each other, so they alternate in short windows.
"""

import asyncio
import shlex
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, contextmanager
from pathlib import Path
from statistics import median

import click
import uvloop

from benchmarks.meter import WARM_UP_SECONDS, cpu_seconds, megabytes
from kahvehane_ops.load.run import crowd
from kahvehane_ops.load.statistics import LoadStatistics
from tests.support.site import Site

LOADS = {
    "tavla": ("tavla", 100, 0.5),
    "okey": ("okey", 60, 0.5),
    "flat-out": ("tavla", 40, 0),
}
"""The game, the tables of each site, and the seconds of thought."""
WINDOW_SECONDS = 2
"""Whole seconds, so that each window holds as many of the consumers' batches."""
RAMP_SECONDS = 0.5
START_ROUNDS = 5
Commands = list[list[str]]


def report(title: str, old: Sequence[float], new: Sequence[float]) -> None:
    ratios = [after / before for before, after in zip(old, new, strict=True)]
    print(
        f"{title}: {median(old):,.1f} to {median(new):,.1f}, "
        f"ratio {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
        flush=True,
    )


@contextmanager
def both_running(folder: Path, commands: Commands) -> Iterator[list[Site]]:
    sites = [Site(folder / name, command) for name, command in zip(("old", "new"), commands, strict=True)]
    with ExitStack() as stack, ThreadPoolExecutor() as threads:
        list(threads.map(stack.enter_context, sites))
        yield sites


def compare_starts(folder: Path, commands: Commands, rounds: int) -> None:
    """The first start, which makes the folders, is left out."""
    cpu = []
    memory = []
    for _ in range(1 + rounds):
        with both_running(folder, commands) as sites:
            cpu.append([cpu_seconds(site).total() for site in sites])
            memory.append([sum(megabytes(site).values()) for site in sites])
    report("CPU to start, s", *zip(*cpu[1:], strict=True))
    report("Idle memory, MB", *zip(*memory[1:], strict=True))


async def cost_in_a_window(site: Site, statistics: LoadStatistics) -> Counter[str]:
    before = cpu_seconds(site)
    statistics.latencies.clear()
    await asyncio.sleep(WINDOW_SECONDS)
    turns = statistics.report(WINDOW_SECONDS).turns
    return Counter({name: round(1e6 * used / turns) for name, used in (cpu_seconds(site) - before).items()})


async def together(sites: list[Site], statistics: list[LoadStatistics]) -> list[Counter[str]]:
    return await asyncio.gather(*map(cost_in_a_window, sites, statistics))


async def in_turn(sites: list[Site], statistics: list[LoadStatistics]) -> list[Counter[str]]:
    costs = []
    for site, own in zip(sites, statistics, strict=True):
        for each in statistics:
            each.begun.clear()
        own.begun.set()
        await asyncio.sleep(RAMP_SECONDS)
        costs.append(await cost_in_a_window(site, own))
    for each in statistics:
        each.begun.set()
    return costs


async def compare_turns(sites: list[Site], load: str, rounds: int) -> None:
    statistics = [LoadStatistics() for _ in sites]
    measure = in_turn if load == "flat-out" else together
    async with AsyncExitStack() as crowds:
        for site, own in zip(sites, statistics, strict=True):
            await crowds.enter_async_context(crowd(site.url, *LOADS[load], own))
        await asyncio.sleep(WARM_UP_SECONDS)
        windows = [await measure(sites, statistics) for _ in range(rounds)]
    assert not any(each.errors or each.stalled_tables for each in statistics), "the play had errors"
    old, new = zip(*windows, strict=True)
    report(f"µs a turn, {load}", [each.total() for each in old], [each.total() for each in new])
    for costs in (old, new):
        print("   ", {name: round(used / rounds) for name, used in sum(costs, Counter()).most_common()})


@click.command(help=__doc__)
@click.argument("programs", nargs=2)
@click.option("--rounds", default=31, show_default=True)
@click.option("--only", type=click.Choice(["start", *LOADS]), multiple=True)
def main(programs: tuple[str, str], rounds: int, only: tuple[str, ...]) -> None:
    commands = [shlex.split(each) for each in programs]
    if loads := [each for each in LOADS if each in only or not only]:
        with tempfile.TemporaryDirectory() as folder, both_running(Path(folder), commands) as sites:
            for load in loads:
                uvloop.run(compare_turns(sites, load, rounds))
    if "start" in only or not only:
        with tempfile.TemporaryDirectory() as folder:
            compare_starts(Path(folder), commands, min(rounds, START_ROUNDS))


if __name__ == "__main__":
    main()
