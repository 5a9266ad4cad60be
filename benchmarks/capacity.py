"""`python -m benchmarks.capacity PROGRAM…`: how many live tables each `kahvehane` command's site holds."""

import asyncio
import shlex
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

import click
import uvloop

from benchmarks.crowd import THINK, say
from benchmarks.meter import window
from kahvehane_ops.load.run import crowd
from kahvehane_ops.load.statistics import LoadStatistics
from tests.support.site import Site

SECONDS = 6
WINDOWS = 3
MOST_P99_MS = 50


async def most_tables(site: Site, first: int, step: int) -> int:
    """Tables are added until p99 is too high in the median window, so one slow spell decides nothing."""
    statistics = LoadStatistics()
    held = 0
    async with AsyncExitStack() as crowds:
        while True:
            more = step if held else first
            await crowds.enter_async_context(crowd(site.url, "tavla", more, THINK, statistics))
            await asyncio.sleep(1.5 * THINK)
            rows = [await window(site, statistics, SECONDS) for _ in range(WINDOWS)]
            rows.sort(key=lambda each: each.report.p99_ms)
            row = rows[WINDOWS // 2]
            say(f"{held + more} tables", row)
            if row.report.p99_ms >= MOST_P99_MS:
                return held
            held += more


@click.command(help=__doc__)
@click.argument("programs", nargs=-1, required=True)
@click.option("--first", default=1000, show_default=True)
@click.option("--step", default=500, show_default=True)
def main(programs: tuple[str, ...], first: int, step: int) -> None:
    for program in programs:
        with (
            tempfile.TemporaryDirectory() as folder,
            Site(Path(folder, "data"), shlex.split(program)) as site,
        ):
            print(f"{program} holds {uvloop.run(most_tables(site, first, step))} tables", flush=True)


if __name__ == "__main__":
    main()
