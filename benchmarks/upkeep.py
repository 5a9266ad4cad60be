"""`python -m benchmarks.upkeep`: rebuild, audit, backup and restore, on a log and one ten times its size."""

import asyncio
import os
import subprocess
import tempfile
import time
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from kahvehane.log.commit import Commit
from kahvehane.log.results import Result, ResultLog, ResultSeat
from kahvehane.log.streams import subject_of
from kahvehane.runtime.database import database, migrations_of
from kahvehane.table.ids import TableId
from kahvehane_ops.instance import instance_at
from kahvehane_ops.local_servers.folder import KEY_FILES
from kahvehane_ops.parts.marking import provide_site
from tests.support.offline_table import DAWN, OfflineTable
from tests.support.results import TERMS
from tests.support.site import KAHVEHANE

SIZES = (300, 3000)
AT_ONCE = 50


async def fill(data: Path, matches: int) -> int:
    """One-game matches between 500 registered players, fifty of them interleaved at a time."""
    commits = 0
    async with instance_at(data, new=1) as (settings, bus):
        for name in ("lobby", "notify", "bots"):
            async with database(settings.database_url, name, migrations_of(name)):
                pass
        for setting, _ in KEY_FILES.values():
            Path(getattr(settings, setting)).write_text("0" * 64)  # noqa: ASYNC240
        await provide_site(replace(settings, shards=1), bus, folder=None, copies=1)

        async def store(table: OfflineTable) -> None:
            each: Commit
            for each in table.commits:
                await bus.jetstream.publish(subject_of(TableId.parse(each.table)), json.encode(each))
            end = table.table
            seats = tuple(ResultSeat(seat.player, registered=True) for seat in end.seats)
            await ResultLog(bus).append(Result(end.id, DAWN, end.setup, seats, end.outcome, end.turns, TERMS))

        for first in range(0, matches, AT_ONCE):
            tables = [
                OfflineTable(seed=n, players=[f"a{n % 250}", f"b{n * 7 % 251}"], length=1).play().revealed()
                for n in range(first, first + AT_ONCE)
            ]
            await asyncio.gather(*map(store, tables))
            commits += sum(len(each.commits) for each in tables)
    return commits


def measure(commits: int, *arguments: object) -> None:
    """The time includes starting and stopping the servers. The memory is the command's own."""
    began, peak = time.perf_counter(), 0
    with subprocess.Popen([KAHVEHANE, *map(str, arguments)], stdout=subprocess.DEVNULL) as command:
        while command.poll() is None:
            peak = max(peak, int(Path(f"/proc/{command.pid}/statm").read_text().split()[1]))
            time.sleep(0.05)
    assert command.returncode == 0
    took, megabytes = time.perf_counter() - began, peak * os.sysconf("SC_PAGE_SIZE") / 1e6
    print(
        f"{arguments[0]}, {commits} commits: {took:.1f} s, {commits / took:.0f} a second, {megabytes:.0f} MB"
    )


def main() -> None:
    for matches in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            data, file = Path(folder, "data"), Path(folder, "backup.zip")
            commits = asyncio.run(fill(data, matches))
            measure(commits, "rebuild", "--data", data)
            measure(commits, "audit", "--data", data)
            measure(commits, "backup", file, "--data", data)
            measure(commits, "restore", file, "--data", Path(folder, "restored"))


if __name__ == "__main__":
    main()
