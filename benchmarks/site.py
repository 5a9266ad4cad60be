"""`python -m benchmarks.site`: what a turn of each game stores, a second start, and flags."""

import asyncio
import tempfile
import time
from pathlib import Path

import uvloop

from benchmarks.meter import under_load
from kahvehane.client import Client
from tests.support.playing import match_between, play_turn
from tests.support.site import Site
from tests.support.waiting import eventually

FLAGS = 50
STORED_TURNS = {"tavla": 50_000, "okey": 20_000}


async def size_of_a_turn(site: Site, game: str) -> None:
    """On a log long enough that its last block, which is not yet compressed, counts for little."""
    while (turns := await site.metric(game, "kahvehane_turns_total")) < STORED_TURNS[game]:
        await under_load(site, game, 200, 0, 15)
    async with site.bus() as bus:
        sent = sum(each.state.bytes for each in await bus.jetstream.streams_info())
    on_disk = sum(file.stat().st_size for file in (site.data / "nats").rglob("*") if file.is_file())
    print(f"{game}, {turns:,.0f} turns: {sent / turns:.0f} bytes each as JSON, {on_disk / turns:.0f} on disk")


async def lateness_of_a_flag(site: Site, delay: float) -> int:
    await asyncio.sleep(delay)  # spreads the deadlines over the clock's cycle
    async with Client(site.url) as host, Client(site.url) as guest:
        await host.enter("Host")
        await guest.enter("Guest")
        async with match_between(host, guest) as seats:
            for _ in range(2):  # so that the last commit is a delta
                await asyncio.sleep(0.2)
                await play_turn(seats)
            table = seats[0].table
    await asyncio.sleep(3)
    await eventually(lambda: site.events(table.id, "revealed"))
    *_, before, ending, _ = await site.history(table.id)  # a forced turn may have passed first
    return ending.time - before.wake


async def flags(site: Site) -> None:
    late = sorted(await asyncio.gather(*(lateness_of_a_flag(site, 0.13 * n) for n in range(FLAGS))))
    print(
        f"{FLAGS} flags with nobody connected: {late[FLAGS // 2]} ms late at the median, {late[-1]} at worst"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for game in ("okey", "tavla"):
            with Site(Path(folder, game)) as site:
                uvloop.run(size_of_a_turn(site, game))
        began = time.monotonic()
        with Site(Path(folder, "tavla")):
            print(f"second start: ready in {time.monotonic() - began:.1f} s")
        with Site(Path(folder, "flags"), tavla_turn_seconds=2, tavla_reserve_seconds=1) as site:
            uvloop.run(flags(site))


if __name__ == "__main__":
    main()
