"""`python -m benchmarks.archive`: what archiving costs, a replay's first load, and JetStream's folder."""

import asyncio
import json
import resource
import secrets
import statistics
import tempfile
import time
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import aiohttp
import uvloop
from nats.js.api import StoreCompression, StreamConfig

from benchmarks.meter import cpu_seconds, under_load
from kahvehane.log.consumer import until_checkpoints_consumed
from kahvehane.log.playtime import wall_time
from kahvehane.log.results import ResultLog
from kahvehane.log.streams import RESULT_STREAM, TOURNAMENT_STREAM
from kahvehane.table.ids import TableId
from kahvehane_archive.files import Block, name_for
from kahvehane_archive.index import add_file
from kahvehane_archive.store import Store
from kahvehane_ops.load.run import crowd
from kahvehane_ops.load.statistics import LoadStatistics
from tests.support.results import result
from tests.support.site import Site, kahvehane
from tests.support.waiting import eventually

ARCHIVED_TABLES = 100_000
TABLES_IN_A_FILE = 1000
LOADS = 300
TABLES_AT_ONCE = (250, 1000, 4000)
COMMITS_OF_A_TABLE = 100
PURGES = 40
RESULTS = 20_000
TOURNAMENT_PLAYERS = 32
STEADY_SECONDS = 100
ARCHIVE_SECONDS = 5


class Run(NamedTuple):
    moved: dict[str, Any]
    cpu: dict[str, float]
    """Seconds, of the archiver and of each server."""


async def archiver_run(site: Site, older_than: int) -> Run:
    def used() -> dict[str, float]:
        servers = cpu_seconds(site)
        own = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        return {"archiver": own, "nats": servers["nats"], "postgres": servers["postgres"]}

    before = used()
    arguments = ["archive", "--older-than", older_than, "--data", site.data]
    done = await asyncio.to_thread(kahvehane, *arguments, check=True)
    cpu = {name: seconds - before[name] for name, seconds in used().items()}
    return Run(json.loads(done.stdout.splitlines()[-1]), cpu)


async def archive_everything(site: Site) -> Run:
    """Less the CPU of a run that moves nothing, which is mostly the start of its process."""
    idle = await archiver_run(site, older_than=10**6)
    moved, cpu = await archiver_run(site, older_than=0)
    return Run(moved, {name: seconds - idle.cpu[name] for name, seconds in cpu.items()})


def microseconds_each(cpu: dict[str, float], count: int) -> str:
    return ", ".join(f"{name} {1e6 * seconds / count:.0f} µs" for name, seconds in cpu.items())


async def cost_of_a_turn(site: Site, game: str) -> None:
    await under_load(site, game, 20, 0, 25)
    async with site.bus() as bus:
        await until_checkpoints_consumed(bus)
    moved, cpu = await archive_everything(site)
    print(
        f"{game}: {moved['tables']} tables and {moved['turns']:,} turns. "
        f"A turn takes {moved['bytes'] / moved['turns']:.0f} bytes; {microseconds_each(cpu, moved['turns'])}",
        flush=True,
    )


async def size_of_a_result(site: Site) -> None:
    async with site.schema("archive") as index:
        [(count, text)] = await index.rows("SELECT count(*), avg(length(data)) FROM result_entries")
    packed = sum(file.stat().st_size for file in (site.data / "archive/results").iterdir())
    print(f"a result takes {text:.0f} bytes as JSON, and {packed / count:.0f} in its file", flush=True)


async def cost_of_a_result(site: Site) -> None:
    async with site.bus() as bus, site.schema("projections") as projections:
        for _ in range(0, RESULTS, 100):
            batch = [
                result(players=[secrets.token_hex(10) for _ in "ab"], at=wall_time()) for _ in range(100)
            ]
            await asyncio.gather(*map(ResultLog(bus).append, batch))

        async def is_counted() -> bool:
            return bool(await projections.rows("TABLE position") == [(RESULTS,)])

        await eventually(is_counted, 300)
        _, cpu = await archive_everything(site)
        [(size,)] = await projections.rows("SELECT pg_total_relation_size('archive.result_entries')")
    print(
        f"a result takes {size / RESULTS:.0f} bytes in PostgreSQL; {microseconds_each(cpu, RESULTS)}",
        flush=True,
    )


async def cost_of_a_purge(site: Site, tables: int, compression: StoreCompression) -> None:
    """In a stream like a shard's, in which so many tables took turns. It is filled with no referee."""
    stream = f"BENCHMARK_{tables}"
    async with site.bus() as bus:
        jetstream = bus.connection.jetstream(timeout=60)
        config = StreamConfig(name=stream, subjects=[f"{stream}.*.*"], compression=compression)
        await jetstream.add_stream(config)
        for version in range(COMMITS_OF_A_TABLE):
            kind = "delta" if version % 16 else "table"
            for table in range(tables):
                await bus.connection.publish(f"{stream}.{kind}.{table}", secrets.token_hex(64).encode() * 8)
            await jetstream.publish(f"{stream}.{kind}.last", b"")  # which waits for those before it
        before = cpu_seconds(site)["nats"]
        for table in range(PURGES):
            await jetstream.purge_stream(stream, subject=f"{stream}.*.{table}")
        used = cpu_seconds(site)["nats"] - before
        await jetstream.delete_stream(stream)
    took = 1000 * used / PURGES
    print(
        f"among {tables} tables, compression {compression.value}: a purge takes NATS {took:.0f} ms",
        flush=True,
    )


async def size_of_a_tournament(site: Site) -> None:
    arguments = ["load", "--url", site.url, "--tournament", "knockout", "--players", TOURNAMENT_PLAYERS]
    await asyncio.to_thread(kahvehane, *arguments, check=True)
    async with site.bus() as bus:
        size = (await bus.jetstream.stream_info(TOURNAMENT_STREAM)).state.bytes
    print(f"a knockout takes {size / (TOURNAMENT_PLAYERS - 1):.0f} bytes a match in JetStream", flush=True)


async def fill_the_index(site: Site, played: list[str]) -> None:
    """With tables that are never read: each of their files is a copy of a real one."""
    store = Store(str(site.data / "archive"))
    data = await store.read((await store.names())[-1])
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
        await cost_of_a_turn(site, game)
    await size_of_a_result(site)
    async with site.schema("archive") as index:
        played = [table for (table,) in await index.rows("SELECT table_id FROM tables ORDER BY random()")]
    await fill_the_index(site, played)
    for game in ("tavla", "okey"):
        await first_loads(site, game, played)
    await size_of_a_tournament(site)


async def steady_play(site: Site) -> None:
    async with crowd(site.url, "tavla", 40, 0.05, played := LoadStatistics()):
        for _ in range(0, STEADY_SECONDS, 10):
            await asyncio.sleep(10)
            size = sum(file.stat().st_size for file in (site.data / "nats").rglob("*") if file.is_file())
            async with site.bus() as bus:
                results = (await bus.jetstream.stream_info(RESULT_STREAM)).state
            print(
                f"after {len(played.latencies):,} turns, JetStream has {size / 1e6:.1f} MB, "
                f"and {results.messages} of {results.last_seq} results",
                flush=True,
            )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with Site(Path(folder, "sizes"), archive_every_seconds=0) as site:
            uvloop.run(sizes_and_loads(site))
        with Site(Path(folder, "filled"), archive_every_seconds=0, sync_interval="120s") as site:
            uvloop.run(cost_of_a_result(site))
            for compression, tables in product(StoreCompression, TABLES_AT_ONCE):
                uvloop.run(cost_of_a_purge(site, tables, compression))
        often = {"archive_after_seconds": ARCHIVE_SECONDS, "archive_every_seconds": ARCHIVE_SECONDS}
        with Site(Path(folder, "steady"), **often) as site:
            uvloop.run(steady_play(site))


if __name__ == "__main__":
    main()
