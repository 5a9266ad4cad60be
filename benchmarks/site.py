"""`python -m benchmarks.site`: the figures in docs/running.md and the sizing, at default settings."""

import asyncio
import os
import tempfile
import time
from pathlib import Path

from kahvehane.client import Client
from tests.support.playing import match_between
from tests.support.site import Site, children_of, kahvehane
from tests.support.waiting import eventually

FLAGS = 50


def load(site: Site, game: str, tables: int, think_ms: int) -> None:
    options = [f"--game={game}", f"--tables={tables}", f"--think-ms={think_ms}", "--seconds=20"]
    print("load", *options, kahvehane("load", "--url", site.url, *options, text=True).stdout.strip())


def cpu_seconds(site: Site) -> dict[str, float]:
    """By process, with its children: PostgreSQL has one for each connection."""

    def used(pid: object) -> float:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

    return {name: sum(map(used, [pid, *children_of(pid)])) for name, pid in site.pids().items()}


async def stored(site: Site) -> int:
    async with site.bus() as bus:
        return sum(each.state.bytes for each in await bus.jetstream.streams_info())


def cost_of_a_turn(site: Site, game: str) -> None:
    """Everything that the run caused, opening its tables too, over every turn that it played."""

    def reading() -> tuple[dict[str, float], float, int]:
        return (
            cpu_seconds(site),
            asyncio.run(site.metric(game, "kahvehane_turns_total")),
            asyncio.run(stored(site)),
        )

    cpu, turns, size = reading()
    load(site, game, tables=100, think_ms=500)
    cpu_after, turns_after, size_after = reading()
    each = {name: round(1e6 * (cpu_after[name] - cpu[name]) / (turns_after - turns)) for name in sorted(cpu)}
    print(f"a turn: {(size_after - size) / (turns_after - turns):.0f} bytes, {sum(each.values())} µs", each)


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
            cost_of_a_turn(site, "tavla")
            cost_of_a_turn(site, "okey")
            load(site, "tavla", tables=40, think_ms=0)
        began = time.monotonic()
        with Site(data, tavla_turn_seconds=2, tavla_reserve_seconds=1) as site:
            print(f"second start: ready in {time.monotonic() - began:.1f} s")
            asyncio.run(flags(site))


if __name__ == "__main__":
    main()
