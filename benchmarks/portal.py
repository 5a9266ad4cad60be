"""`python -m benchmarks.portal`: a sign-in, the feed and usage, at a thousand results and at a million."""

import statistics
import tempfile
import time
from pathlib import Path

import aiohttp
import uvloop

from kahvehane.client import Client
from kahvehane.log.playtime import wall_time
from kahvehane.log.results import ResultLog
from kahvehane.runtime.database import Database
from tests.support.moderation import appointed
from tests.support.people import PASSWORD
from tests.support.portal import operator_of
from tests.support.provider import Visitor, site_with_provider
from tests.support.results import DAY, append, result
from tests.support.site import Site
from tests.support.waiting import eventually

ACCOUNTS = 50_000
SIZES = (1000, 1_000_000)
DAYS = 730
REQUESTS = 50
APPENDED = 2000

_PLAYERS = """
    INSERT INTO lobby.players (id, name, name_key, skeleton, registered_at)
    SELECT 'p' || n, 'Oyuncu ' || n, 'oyuncu ' || n, 'oyuncu ' || n, 1 FROM generate_series(0, %s - 1) AS n
    ON CONFLICT DO NOTHING
"""
_IDENTITIES = """
    INSERT INTO lobby.identities SELECT %s, 'subject-' || id, id FROM lobby.players ON CONFLICT DO NOTHING
"""
_MATCHES = """
    CREATE UNLOGGED TABLE filler AS SELECT %(start)s + n * %(step)s AS at, 'table-' || n AS table_id,
        'p' || floor(random() * %(accounts)s) AS one, 'p' || floor(random() * %(accounts)s) AS other,
        (ARRAY['tavla', 'backgammon', 'okey', 'yuzbir'])[1 + n %% 4] AS game
    FROM generate_series(1, %(results)s::bigint) AS n
"""
_FEED = """
    INSERT INTO feed SELECT at, table_id,
        replace(replace(replace(%s, 'first-player', one), 'second-player', other), %s, at::text)
    FROM filler
"""
_DAY = "to_timestamp(at / 1000)::date"
_USAGE = (
    f"INSERT INTO days_played SELECT DISTINCT unnest(ARRAY[one, other]), {_DAY} FROM filler ORDER BY 1, 2",
    f"INSERT INTO daily_matches SELECT {_DAY}, game, count(*) FROM filler GROUP BY 1, 2",
    """
    INSERT INTO daily_players SELECT day, count(*), count(*) / 5, count(*) / 10, count(*) / 20, count(*) / 40
    FROM days_played GROUP BY day
    """,
)


async def fill(projections: Database, results: int, model: tuple[str, int]) -> int:
    """Copies of one real entry, between random players, over two years. Returns a sequence halfway."""
    start = wall_time() - DAYS * DAY
    await projections.rows("TRUNCATE feed, days_played, daily_players, daily_matches")
    await projections.rows(
        _MATCHES, start=start, step=DAYS * DAY // results, accounts=min(results, ACCOUNTS), results=results
    )
    entry, sequence = model
    await projections.rows(_FEED, entry, str(sequence))
    for statement in (*_USAGE, "DROP TABLE filler", "ANALYZE"):
        await projections.rows(statement)
    return start + DAYS * DAY // 2


async def time_requests(site: Site, client: Client, address: str) -> None:
    times = []
    async with aiohttp.ClientSession(site.url, headers={"Authorization": f"Bearer {client.token}"}) as http:
        for _ in range(REQUESTS):
            began = time.perf_counter()
            async with http.get(address, raise_for_status=True) as response:
                size = len(await response.read())
            times.append(1000 * (time.perf_counter() - began))
    print(f"  {address}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms, {size:,} bytes")


async def time_sign_ins(site: Site) -> None:
    """Each is a person's first, and all have one name. It includes the requests to the provider."""
    times = []
    for _ in range(REQUESTS):
        visitor = Visitor(site, "Mehmet Yılmaz")
        way_back = await visitor.way_back()
        began = time.perf_counter()
        await visitor.open(way_back, allow_redirects=False)
        times.append(1000 * (time.perf_counter() - began))
        assert visitor.token
    print(f"  a first sign-in: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


async def time_the_ledger(site: Site, projections: Database) -> None:
    """It includes appending them, one at a time."""
    results = [result(players=[f"p{n}", f"p{n + APPENDED}"], at=wall_time()) for n in range(APPENDED)]
    began = time.perf_counter()
    async with site.bus() as bus:
        for each in results:
            await ResultLog(bus).append(each)
    await eventually(lambda: projections.rows("SELECT 1 FROM feed WHERE table_id = %s", results[-1].table))
    print(f"  {APPENDED:,} more results appended and counted in {time.perf_counter() - began:.1f} s")


async def measure(site: Site) -> None:
    async with (
        operator_of(site) as operator,
        Client(site.url) as moderator,
        site.schema("projections") as rows,
    ):
        moderator.id = (await moderator.enter("Misafir")).id
        await moderator.register("Yönetici Ayşe", PASSWORD)
        await appointed(site, moderator)
        await append(site, moderator, [result(players=["first-player", "second-player"], at=wall_time())])
        [model] = await rows.rows("SELECT entry, sequence FROM feed")
        for results in SIZES:
            accounts = min(results, ACCOUNTS)
            await rows.rows(_PLAYERS, accounts)
            await rows.rows(_IDENTITIES, site.issuer)
            middle = await fill(rows, results, model)
            print(f"{accounts:,} accounts and {results:,} results")
            await time_sign_ins(site)
            await time_requests(site, operator, f"/api/operator/results?after={middle}")
            await time_requests(site, operator, "/api/operator/usage?since=2000-01-01")
            for days in (30, 365):
                await time_requests(site, moderator, f"/moderation/usage?days={days}")
        await time_the_ledger(site, rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, site_with_provider(Path(folder, "data")) as site:
        uvloop.run(measure(site))


if __name__ == "__main__":
    main()
