"""`python -m benchmarks.capacity`: how many live tables the site holds, beside the first release."""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

import uvloop

from benchmarks.crowd import THINK, say
from benchmarks.meter import window
from kahvehane_cli.load.run import crowd
from kahvehane_cli.load.statistics import LoadStatistics
from tests.support.release import Release
from tests.support.site import KAHVEHANE, Site

STEP = 500
FIRST = 1500
SECONDS = 10
WINDOWS = 3
MOST_P99_MS = 50
MOST_MEGABYTES = 1300


async def most_tables(name: str, site: Site) -> int:
    """Tables are added until a limit is passed in the median window, so one slow spell decides nothing."""
    statistics = LoadStatistics()
    held = 0
    async with AsyncExitStack() as crowds:
        while True:
            more = STEP if held else FIRST
            await crowds.enter_async_context(crowd(site.url, "tavla", more, THINK, statistics))
            await asyncio.sleep(2 * THINK)
            rows = [await window(site, statistics, SECONDS) for _ in range(WINDOWS)]
            rows.sort(key=lambda each: each.report.p99_ms)
            row = rows[WINDOWS // 2]
            say(f"{name}, {held + more} tables", row)
            if row.report.p99_ms >= MOST_P99_MS or sum(row.memory.values()) > MOST_MEGABYTES:
                return held
            held += more


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        commands = {"today": [KAHVEHANE], "the release": Release(Path(folder, "code")).kahvehane}
        for name, command in commands.items():
            with Site(Path(folder, name.split()[-1]), command) as site:
                print(f"{name} holds {uvloop.run(most_tables(name, site))} tables", flush=True)


if __name__ == "__main__":
    main()
