"""`python -m benchmarks.site`: the figures in docs/running.md, at default settings, on a new site."""

import asyncio
import tempfile
import time
from pathlib import Path

from kahvehane.client import Client
from tests.support.playing import match_between
from tests.support.site import Site, kahvehane
from tests.support.waiting import eventually

FLAGS = 50


def load(site: Site, game: str, tables: int, think_ms: int) -> None:
    options = [f"--game={game}", f"--tables={tables}", f"--think-ms={think_ms}", "--seconds=20"]
    print("load", *options, kahvehane("load", "--url", site.url, *options, text=True).stdout.strip())


async def lateness_of_a_flag(site: Site, delay: float) -> int:
    await asyncio.sleep(delay)  # spreads the deadlines over the clock's cycle
    async with Client(site.url) as host, Client(site.url) as guest:
        await host.enter("Host")
        await guest.enter("Guest")
        async with match_between(host, guest) as (seat, _):
            table = seat.table
    await asyncio.sleep(3)
    [ended] = await eventually(lambda: site.events(table.id, "ended"))
    return ended["time"] - table.deadline


async def flags(site: Site) -> None:
    late = sorted(await asyncio.gather(*(lateness_of_a_flag(site, 0.13 * n) for n in range(FLAGS))))
    print(
        f"{FLAGS} flags with nobody connected: {late[FLAGS // 2]} ms late at the median, {late[-1]} at worst"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "data"
        with Site(data) as site:
            load(site, "tavla", tables=100, think_ms=500)
            load(site, "okey", tables=100, think_ms=500)
            load(site, "tavla", tables=40, think_ms=0)
        began = time.monotonic()
        with Site(data, tavla_turn_seconds=2, tavla_reserve_seconds=1) as site:
            print(f"second start: ready in {time.monotonic() - began:.1f} s")
            asyncio.run(flags(site))


if __name__ == "__main__":
    main()
