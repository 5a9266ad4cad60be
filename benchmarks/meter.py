"""What a running site uses, and one measurement of it under load."""

import asyncio
import re
import time
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import psutil

from kahvehane_ops.load.run import crowd
from kahvehane_ops.load.statistics import LoadStatistics, Report
from tests.support.site import Site

WARM_UP_SECONDS = 2
_SETTLE_SECONDS = 0.5


class Row(NamedTuple):
    report: Report
    cpu: dict[str, int]
    """Microseconds a turn, by process."""
    generator: int
    memory: dict[str, int]


def _processes(site: Site) -> list[tuple[str, psutil.Process]]:
    """A process goes under its services' names, with its replicas and its children, such as PostgreSQL's."""
    up = psutil.Process(site.process.pid)
    names: dict[int, str] = {}
    for name, pid in sorted(site.pids().items()):
        service = re.sub(r"-\d+$", "", name)
        names[pid] = f"{names[pid]}+{service}" if pid in names else service
    for process in (descendants := up.children(recursive=True)):  # a parent comes before its children
        with suppress(psutil.NoSuchProcess):
            names.setdefault(process.pid, names.get(process.ppid(), "up"))
    return [(names.get(each.pid, "up"), each) for each in (up, *descendants)]


def cpu_seconds(site: Site) -> Counter[str]:
    used: Counter[str] = Counter()
    for name, process in _processes(site):
        with suppress(psutil.NoSuchProcess):
            used[name] += sum(process.cpu_times()[:4])  # type: ignore[assignment]
    return used


def megabytes(site: Site) -> dict[str, int]:
    """PSS, which counts a shared page once."""
    used: Counter[str] = Counter()
    for name, process in _processes(site):
        with suppress(psutil.NoSuchProcess):
            used[name] += process.memory_full_info().pss
    return {name: round(size / 1e6) for name, size in used.most_common()}


async def window(site: Site, statistics: LoadStatistics, seconds: float) -> Row:
    """All that the site does for so long, opening tables too, over the turns that were played."""
    await asyncio.sleep(_SETTLE_SECONDS)  # reading the last window's memory has held up the players
    before, own, began = cpu_seconds(site), time.process_time(), time.monotonic()
    statistics.latencies.clear()
    await asyncio.sleep(seconds)
    report, own = statistics.report(time.monotonic() - began), time.process_time() - own
    cpu = {
        name: round(1e6 * used / report.turns) for name, used in (cpu_seconds(site) - before).most_common()
    }
    return Row(report, cpu, round(1e6 * own / report.turns), await asyncio.to_thread(megabytes, site))


async def under_load(site: Site, game: str, tables: int, think: float, seconds: float) -> Row:
    statistics = LoadStatistics()
    async with crowd(site.url, game, tables, think, statistics):
        await asyncio.sleep(WARM_UP_SECONDS)
        row = await window(site, statistics, seconds)
    assert not statistics.errors, statistics.errors
    assert not statistics.stalled_tables, "tables stalled"
    return row
