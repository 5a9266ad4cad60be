"""`python -m benchmarks.okey_review`: how soon a hand's review is ready on an idle site.

Each review starts its worker process, since workers end when the queue is empty.
"""

import asyncio
import tempfile
import time
from pathlib import Path

from kahvehane.client import Client
from kahvehane_okey.rules import OKEY
from kahvehane_okey.rules.yuzbir import YUZBIR
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.planting import store
from tests.support.site import Site

HANDS = 8


async def measure(site: Site) -> None:
    async with Client(site.url) as client:
        await client.enter("Player")
        for game in (OKEY, YUZBIR):
            seconds = []
            for seed in range(HANDS):
                table = await store(site, OfflineTable(game, seed, start=FAR_AHEAD).play().revealed())
                began = time.monotonic()
                await client.review(table)
                seconds.append(time.monotonic() - began)
            print(f"{game.name}: median {sorted(seconds)[HANDS // 2]:.1f} s, worst {max(seconds):.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "data") as running:
        asyncio.run(asyncio.wait_for(measure(running), 300))
