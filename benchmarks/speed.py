"""`make bench`: tavla with no thinking, as fast as it will go, beside the peers if a kit is given."""

import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import uvloop

from benchmarks.meter import Row, under_load
from benchmarks.peers import PEERS, Kit
from tests.support.site import Site

SYNCING = {"syncing each commit": "always", "syncing lazily": "120s"}
SCALED_OUT = {"two replicas": "--replicas=2", "three NATS nodes": "--nats-nodes=3"}
YARDSTICK = "boardgame.io on PostgreSQL"


def kahvehane(sync_interval: str, flags: list[str], tables: int, seconds: float) -> Row:
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder, "data"), flags=flags, sync_interval=sync_interval) as site,
    ):
        return uvloop.run(under_load(site, "tavla", tables, 0, seconds))


def show(runs: dict[str, list[Row]]) -> None:
    """Of each contender, the round with the median rate."""
    rates = {name: sorted(each.report.turns_per_s for each in rows) for name, rows in runs.items()}
    median = {
        name: sorted(rows, key=lambda row: row.report.turns_per_s)[len(rows) // 2]
        for name, rows in runs.items()
    }
    print("| | Turns a second | Range | Ratio | p50, ms | p99, ms | Server µs a turn | Generator µs | MB |")
    print("| --- |" + " --: |" * 8)
    for name, (report, cpu, generator, memory) in median.items():
        ratio = report.turns_per_s / median.get(YARDSTICK, next(iter(median.values()))).report.turns_per_s
        print(
            f"| {name} | {report.turns_per_s:,.0f} | {rates[name][0]:,.0f}–{rates[name][-1]:,.0f} "
            f"| {ratio:.1f} "
            f"| {report.p50_ms:.0f} | {report.p99_ms:.0f} | {sum(cpu.values()):,} | {generator} "
            f"| {sum(memory.values()) or ''} |"
        )
    for name, row in median.items():
        if len(row.cpu) > 1:
            print(f"\n{name}, µs a turn:", ", ".join(f"{part} {used}" for part, used in row.cpu.items()))


@click.command()
@click.option("--kit", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--tables", default=40)
@click.option("--seconds", default=10)
@click.option("--rounds", default=3, help="Everybody runs once in each, so a slow spell hits all alike.")
def main(kit: Path | None, tables: int, seconds: int, rounds: int) -> None:
    contenders: dict[str, Callable[[], Row]] = {
        f"Kahvehane, {name}": partial(kahvehane, interval, [], tables, seconds)
        for name, interval in SYNCING.items()
    }
    for name, flag in SCALED_OUT.items():
        contenders[f"Kahvehane, {name}"] = partial(kahvehane, "always", [flag], tables, seconds)
    with tempfile.TemporaryDirectory() as scratch:
        if kit:
            others = Kit(kit, Path(scratch))
            contenders |= {name: partial(others.peer, name, tables, seconds) for name in PEERS}
            contenders |= {f"floor, {name}": partial(others.floor, each) for name, each in SYNCING.items()}
        runs = defaultdict(list)
        for _ in range(rounds):
            for name, measure in contenders.items():
                runs[name].append(measure())
                click.echo(f"{name}: {runs[name][-1].report.turns_per_s:.0f}", err=True)
    show(runs)


if __name__ == "__main__":
    main()
