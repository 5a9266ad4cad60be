"""`python -m benchmarks.coffeehouse`: pages on a site with 100,000 finished matches.

The results go through the real stream and ledger. The tables' own logs are left out, since no page
reads them, and their rows in "my tables" are made from the results.
"""

import asyncio
import random
import statistics
import tempfile
import time
from pathlib import Path

import aiohttp
import psycopg

from kahvehane.client import Client
from kahvehane.log.playtime import wall_time
from kahvehane.log.results import ResultLog
from tests.support.people import PASSWORD, rewards_of
from tests.support.results import result
from tests.support.site import Site

MATCHES = 100_000
PLAYERS = 5_000
VETERANS_SHARE = 0.05
YEAR = 365 * 24 * 3600 * 1000
REQUESTS = 200

_PLAYERS = "INSERT INTO lobby.players (id, name, registered_at) SELECT n, n, 0 FROM unnest(%s::text[]) n"
_TABLES = """
    INSERT INTO projections.tables (table_id, options, on_show, opened_at, outcome, begun, awaited)
    SELECT table_id, options, listed, ended_at, '{"reason": "played", "ranks": [1, 2, 2, 2]}', true, '{}'
    FROM projections.results;
    INSERT INTO projections.seats SELECT table_id, player, seat, shares.ended_at, 'won'
    FROM projections.shares JOIN projections.results USING (sequence);
    ANALYZE
"""


async def fill(site: Site, me: Client, veterans: list[str], matches: int = MATCHES, span: int = YEAR) -> None:
    chance, crowd, now = random.Random(1), [f"{n:020}" for n in range(PLAYERS)], wall_time()
    async with site.bus() as bus:
        for first in range(0, matches, 500):
            batch = []
            for n in range(first, first + 500):
                players = [each for each in veterans if chance.random() < VETERANS_SHARE] + chance.sample(
                    crowd, 4
                )
                ranks = chance.choice([(1, 2), (2, 1), (1, 2), (2, 1), (2, 1, 2, 2)])
                batch.append(result(ranks, players, at=now - span + n * span // matches))
            await asyncio.gather(*map(ResultLog(bus).append, batch))
            await rewards_of(me, batch[-1].table)
    async with await psycopg.AsyncConnection.connect(
        site.addresses["database_url"], autocommit=True
    ) as connection:
        await connection.execute(_PLAYERS, [crowd])
        await connection.execute(_TABLES)


async def measure(site: Site) -> None:
    async with Client(site.url) as me, Client(site.url) as rival:
        ids = [
            (await each.register(name, PASSWORD)).player.id for each, name in ((me, "Me"), (rival, "Rival"))
        ]
        await fill(site, me, ids)
        async with aiohttp.ClientSession(
            site.url, cookies={"kahvehane_session": me.token}, raise_for_status=True
        ) as http:
            for name, path in {
                "front page": "/",
                "profile": f"/p/{ids[1]}",
                "week": "/board",
                "year": "/board?period=year",
                "ranking": "/ranking/tavla",
            }.items():
                took = []
                for _ in range(REQUESTS + 1):
                    began = time.perf_counter()
                    text = await (await http.get(path)).text()
                    took.append(1000 * (time.perf_counter() - began))
                assert text.count("<bdi>0000") >= 10, "the page is missing its rows"
                cuts = statistics.quantiles(took[1:], n=100)
                print(
                    f"{name}: p50 {cuts[49]:.0f} ms, p99 {cuts[98]:.0f} ms; the first, cold, {took[0]:.0f} ms"
                )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "data") as running:
        asyncio.run(measure(running))
