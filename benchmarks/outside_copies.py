"""`python -m benchmarks.outside_copies`: a run and a restore on S3, for a site and one ten times its size."""

import asyncio
import os
import secrets
import subprocess
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

import uvloop

from kahvehane.log.results import Result, ResultLog, ResultSeat
from kahvehane_archive.files import as_lines, name_for, pack
from kahvehane_archive.index import add_file
from kahvehane_archive.store import Store
from kahvehane_ops.load.run import crowd
from kahvehane_ops.load.statistics import LoadStatistics
from tests.support.folders import environment, query
from tests.support.offline_table import DAWN, OfflineTable
from tests.support.results import TERMS
from tests.support.s3 import BUCKET, s3_server, takes_files
from tests.support.site import KAHVEHANE, Site
from tests.support.waiting import eventually

SIZES = (1000, 10_000)
"""Archived matches, and accounts."""
TABLES_IN_A_FILE = 5
TURNS_BETWEEN_RUNS = 3000
"""Five minutes of 100 tavla players, at 5 s a turn."""
ACCOUNTS = """
    INSERT INTO lobby.players (id, name) SELECT 'a' || n, 'Misafir ' || n FROM generate_series(0, {}) AS n
"""


async def fill(site: Site, matches: int) -> None:
    await query(site.addresses["database_url"], ACCOUNTS.format(matches - 1))
    store = Store(str(site.data / "archive"))
    async with site.bus() as bus, site.schema("archive") as index:
        for first in range(0, matches, TABLES_IN_A_FILE):
            lines = {}
            for n in range(first, first + TABLES_IN_A_FILE):
                players = [f"a{n}", f"a{(n + 1) % matches}"]
                played = OfflineTable(seed=n, players=players, length=1).play().revealed()
                end = played.table
                seats = tuple(ResultSeat(seat.player, registered=False) for seat in end.seats)
                await ResultLog(bus).append(
                    Result(end.id, DAWN, end.setup, seats, end.outcome, end.turns, TERMS)
                )
                lines[end.id] = as_lines(played.commits)
            data, blocks = pack(lines)
            name = name_for(0, datetime.fromtimestamp(DAWN / 1000 + 1200 * first, UTC), data)
            await store.write(name, data)
            await add_file(index, name, blocks, sequences={})
    subprocess.run([KAHVEHANE, "archive", "--older-than=0", "--data", site.data], check=True)  # noqa: ASYNC221


async def play(site: Site) -> None:
    async with crowd(site.url, "tavla", 50, 0.05, played := LoadStatistics()):
        await eventually(lambda: len(played.latencies) >= TURNS_BETWEEN_RUNS, 300)


def measure(label: str, arguments: list[object], variables: dict[str, str]) -> None:
    """The CPU is that of the command and its children. The memory is that of the largest of them."""
    began = time.perf_counter()
    with subprocess.Popen(
        [KAHVEHANE, *map(str, arguments)], env=variables, stdout=subprocess.PIPE
    ) as command:
        assert command.stdout
        said = command.stdout.readline().decode().strip()
        _, status, used = os.wait4(command.pid, 0)
    assert status == 0
    cpu = used.ru_utime + used.ru_stime
    took = time.perf_counter() - began
    print(f"{label}: {took:.1f} s, {cpu:.1f} s of CPU, {used.ru_maxrss / 1000:.0f} MB. {said}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name, s3_server(folder := Path(name)) as aws:
        (folder / "key").write_text(secrets.token_hex(32))
        asyncio.run(eventually(lambda: takes_files(aws), 90))
        for matches in SIZES:
            url = f"s3://{BUCKET}/{matches}"
            variables = environment(backup_url=url, backup_key_file=folder / "key") | aws
            with Site(folder / str(matches), archive_every_seconds=0) as site:
                uvloop.run(fill(site, matches))
                send: list[object] = ["offsite-backup", "--data", site.data]
                measure(f"{matches} matches, the first run", send, variables)
                for _ in range(3):
                    uvloop.run(play(site))
                    measure(f"{matches} matches, a later run", send, variables)
            restore: list[object] = ["restore", "--from", url, "--data", folder / f"{matches} restored"]
            measure(f"{matches} matches, a restore", restore, variables)


if __name__ == "__main__":
    main()
