"""`python -m benchmarks.archive`: an archived turn's size, a replay's first load, and JetStream's folder."""

import asyncio
import json
import secrets
import statistics
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

import aiohttp
import uvloop

from benchmarks.meter import under_load
from kahvehane.table.ids import TableId
from kahvehane_archive.files import Block, name_for
from kahvehane_archive.index import add_file
from kahvehane_archive.store import Store
from kahvehane_ops.load.run import crowd
from kahvehane_ops.load.statistics import LoadStatistics
from tests.support.site import Site, kahvehane

ARCHIVED_TABLES = 100_000
TABLES_IN_A_FILE = 1000
LOADS = 300
STEADY_SECONDS = 100
ARCHIVE_SECONDS = 5


async def size_of_a_turn(site: Site, game: str) -> None:
    await under_load(site, game, 20, 0, 25)
    began = time.monotonic()
    done = await asyncio.to_thread(kahvehane, "archive", "--older-than", 0, "--data", site.data, check=True)
    moved = json.loads(done.stdout.splitlines()[-1])
    print(
        f"{game}: {moved['tables']} tables and {moved['turns']:,} turns in {time.monotonic() - began:.1f} s, "
        f"{moved['bytes'] / moved['turns']:.0f} bytes a turn",
        flush=True,
    )


async def fill_the_index(site: Site, played: list[str]) -> None:
    """With tables that are never read: each of their files is a copy of a real one."""
    store = Store(str(site.data / "archive"))
    data = await store.read((await store.names())[0])
    async with site.schema("archive") as index:
        for n, first in enumerate(range(len(played), ARCHIVED_TABLES, TABLES_IN_A_FILE)):
            name = name_for(0, datetime.fromtimestamp(600 * n, UTC), data)
            count = min(TABLES_IN_A_FILE, ARCHIVED_TABLES - first)
            tables = [str(TableId.new(0, "tavla", "live", secrets.token_bytes(12))) for _ in range(count)]
            await store.write(name, data)
            await add_file(index, name, [Block(0, len(data), tables)], sequences={})


async def first_loads(site: Site, game: str, tables: list[str]) -> None:
    """A replay's page and then its record, neither asked for before."""
    took = []
    async with aiohttp.ClientSession(site.url, raise_for_status=True) as http:
        for table in [each for each in tables if game in each][:LOADS]:
            began = time.perf_counter()
            for path in (f"/t/{table}/replay", f"/api/tables/{table}/record"):
                await (await http.get(path)).read()
            took.append(1000 * (time.perf_counter() - began))
    cuts = statistics.quantiles(took, n=100, method="inclusive")
    print(f"{len(took)} {game} replays: p50 {cuts[49]:.0f} ms, p99 {cuts[98]:.0f} ms", flush=True)


async def sizes_and_loads(site: Site) -> None:
    for game in ("tavla", "okey"):
        await size_of_a_turn(site, game)
    async with site.schema("archive") as index:
        played = [table for (table,) in await index.rows("SELECT table_id FROM tables ORDER BY random()")]
    await fill_the_index(site, played)
    for game in ("tavla", "okey"):
        await first_loads(site, game, played)


async def steady_play(site: Site) -> None:
    async with crowd(site.url, "tavla", 40, 0.05, played := LoadStatistics()):
        for _ in range(0, STEADY_SECONDS, 10):
            await asyncio.sleep(10)
            size = sum(file.stat().st_size for file in (site.data / "nats").rglob("*") if file.is_file())
            print(f"after {len(played.latencies):,} turns, JetStream has {size / 1e6:.1f} MB", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with Site(Path(folder, "sizes"), archive_every_seconds=0) as site:
            uvloop.run(sizes_and_loads(site))
        often = {"archive_after_seconds": ARCHIVE_SECONDS, "archive_every_seconds": ARCHIVE_SECONDS}
        with Site(Path(folder, "steady"), **often) as site:
            uvloop.run(steady_play(site))


if __name__ == "__main__":
    main()
