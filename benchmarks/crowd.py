"""`python -m benchmarks.crowd`: thousands of live tables, a restart, a large log and a soak. 20 minutes."""

import asyncio
import os
import secrets
import signal
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import aiohttp
import click
import uvloop
from msgspec import Raw, json

from benchmarks.meter import Row, cpu_seconds, under_load, window
from kahvehane.client import Client
from kahvehane.contracts.referee import CommandRequest, Open, referee_of
from kahvehane.log.consumer import until_checkpoints_consumed
from kahvehane.log.tables import TableLog
from kahvehane.messaging.bus import Bus
from kahvehane.table.commands import Contribute
from kahvehane_lobby.tables.setup import fresh_id
from kahvehane_ops.load.run import crowd
from kahvehane_ops.load.statistics import LoadStatistics
from tests.support.playing import a_play, match_between
from tests.support.site import Site
from tests.support.waiting import eventually

THINK = 5


def say(what: str, row: Row) -> None:
    report, memory = row.report, row.memory
    services = sum(size for name, size in memory.items() if name not in ("nats", "postgres"))
    print(
        f"{what}: {report.turns_per_s:.0f} turns a second, p50 {report.p50_ms} ms, p99 {report.p99_ms} ms, "
        f"{sum(row.cpu.values())} µs a turn, {sum(memory.values())} MB, of which services {services}",
        row.cpu,
        memory,
        flush=True,
    )


async def commits(bus: Bus) -> int:
    return sum((await TableLog(bus).lengths()).values())


async def lag(bus: Bus) -> float:
    """How long the slowest consumer takes to be done with the checkpoints that are in the log now."""
    began = time.monotonic()
    await until_checkpoints_consumed(bus)
    return time.monotonic() - began


async def watched(what: str, site: Site, bus: Bus, statistics: LoadStatistics, seconds: float) -> None:
    measuring, lags = asyncio.create_task(window(site, statistics, seconds)), []
    while not (await asyncio.wait([measuring], timeout=2))[0]:
        lags.append(await lag(bus))
    say(f"{what} (consumers at most {max(lags):.2f} s behind)", measuring.result())


async def restart_gateway(site: Site) -> None:
    sockets, old, began = (
        await site.metric("gateway", "kahvehane_sockets"),
        site.pids()["gateway"],
        time.monotonic(),
    )
    os.kill(old, signal.SIGTERM)

    async def all_back() -> bool:
        await asyncio.sleep(0.2)
        with suppress(aiohttp.ClientError):
            asked = await site.metric("gateway", "kahvehane_sockets")
            return site.pids()["gateway"] != old and asked >= sockets
        return False

    await eventually(all_back, 120)
    print(f"{sockets:.0f} sockets are back {time.monotonic() - began:.1f} s after a restart", flush=True)


async def open_correspondence(bus: Bus, count: int) -> None:
    """Through the referee, up to their first turn."""
    referee, numbers = referee_of("tavla"), iter(range(count))

    async def keep_opening() -> None:
        for _ in numbers:
            table, players = (
                await fresh_id(bus, "tavla", "correspondence"),
                (secrets.token_hex(10), secrets.token_hex(10)),
            )
            await referee.open.ask(
                bus, Open(table, players[0], {"clock": "3d"}, invited=players, paired=True), 30
            )
            for player in players:
                command = Raw(json.encode(Contribute(secrets.token_hex(32))))
                await referee.command.ask(bus, CommandRequest(table, player, "first", command), 30)

    await asyncio.gather(*(keep_opening() for _ in range(50)))
    await lag(bus)


async def early_and_late(site: Site) -> None:
    """One match at a time, so that a turn's time is its cost."""
    early, late = [], []
    async with Client(site.url) as host, Client(site.url) as guest:
        await host.enter("Host")
        await guest.enter("Guest")
        for _ in range(10):
            times = []
            async with match_between(host, guest, length=5) as seats:

                async def play(seat, times=times) -> None:  # noqa: ANN001
                    while await seat.my_turn():
                        command, began = a_play(seat), time.perf_counter()
                        await seat.send(command)
                        times.append(1000 * (time.perf_counter() - began))

                await asyncio.gather(*map(play, seats))
            early += times[:50]
            late += times[-50:]
    print(f"a match to 5: {median(early):.2f} ms a turn at first, {median(late):.2f} at last")


async def flat_out(site: Site, bus: Bus) -> None:
    row = await under_load(site, "tavla", 40, 0, 10)
    say(f"no thought, on a log of {await commits(bus):,} commits", row)


async def run(site: Site, tables: int, waiting: int, minutes: int) -> None:
    before = cpu_seconds(site)
    await asyncio.sleep(30)
    print(f"idle: {(cpu_seconds(site) - before).total() / 30:.1%} of a core", flush=True)
    async with site.bus() as bus:
        await early_and_late(site)
        await flat_out(site, bus)
        for stage in ("alone", f"beside {waiting:,} waiting tables"):
            async with crowd(site.url, "tavla", tables, THINK, statistics := LoadStatistics()):
                await asyncio.sleep(4 * THINK)
                await watched(f"{tables} tables {stage}", site, bus, statistics, 60)
                if stage == "alone":
                    await restart_gateway(site)
                else:
                    for minute in range(2, minutes + 1):
                        await watched(f"minute {minute}", site, bus, statistics, 60)
            print(
                f"errors: {dict(statistics.errors)}; stalled tables: {statistics.stalled_tables}", flush=True
            )
            if stage == "alone":
                await open_correspondence(bus, waiting)
        await flat_out(site, bus)


@click.command()
@click.option("--tables", default=2000)
@click.option("--waiting", default=100_000, help="Correspondence tables.")
@click.option("--minutes", default=10, help="Of the soak.")
def main(tables: int, waiting: int, minutes: int) -> None:
    # The tables of one stage are abandoned, and must not all lose on time in the middle of the next.
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "data"), tavla_turn_seconds=3600) as site:
        uvloop.run(run(site, tables, waiting, minutes))


if __name__ == "__main__":
    main()
