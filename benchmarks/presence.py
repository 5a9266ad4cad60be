"""`python -m benchmarks.presence`: the whole site's CPU while 10,000 people with 50 friends each are online.

Each holds a real news socket. In the second window, one of them leaves and another arrives every second.
"""

import asyncio
import itertools
import resource
import tempfile
import time
from collections import deque
from pathlib import Path

import aiohttp
import psycopg

from benchmarks.meter import cpu_seconds
from kahvehane_lobby.accounts.sessions import hashed
from tests.support.site import Site

ONLINE = 10_000
PLAYERS = ONLINE + 100
SECONDS = 20

_PLAYERS = (
    "INSERT INTO lobby.players (id, name, registered_at) SELECT n, n, 0 FROM generate_series(0, %s - 1) n"
)
_FRIENDS = """
    INSERT INTO lobby.friend_requests SELECT n, (n + 101 * step + %(all)s) %% %(all)s
    FROM generate_series(0, %(all)s - 1) n, generate_series(-25, 25) step WHERE step <> 0
"""
_SESSION = "INSERT INTO lobby.sessions (token_hash, player, created_at) VALUES (%s, %s, 0)"


def fill(url: str) -> None:
    with psycopg.connect(url) as connection, connection.cursor() as cursor:
        cursor.execute(_PLAYERS, [PLAYERS])
        cursor.execute(_FRIENDS, {"all": PLAYERS})
        cursor.executemany(_SESSION, [(hashed(f"token{n}"), str(n)) for n in range(PLAYERS)])
        cursor.execute("ANALYZE")


async def report(site: Site, name: str) -> None:
    before, began = cpu_seconds(site), time.monotonic()
    await asyncio.sleep(SECONDS)
    used = cpu_seconds(site) - before
    seconds = time.monotonic() - began
    print(f"{name}: {used.total() / seconds:.1%} of a core")


async def measure(site: Site) -> None:
    fill(site.addresses["database_url"])
    await report(site, "nobody online")
    arrivals = asyncio.Semaphore(50)
    arrived = asyncio.Queue[None]()

    async def stay(n: int) -> None:
        async with arrivals:
            socket = await http.ws_connect("/api/news?friends", headers={"Authorization": f"Bearer token{n}"})
            while (await socket.receive_json())["type"] != "friends":
                pass
        arrived.put_nowait(None)
        try:
            async for _ in socket:
                pass
        finally:
            await socket.close()

    async def churn() -> None:
        for n in itertools.count(ONLINE):
            online.popleft().cancel()
            online.append(asyncio.create_task(stay(n)))
            await asyncio.sleep(1)

    async with aiohttp.ClientSession(site.url, connector=aiohttp.TCPConnector(limit=0)) as http:
        online = deque(asyncio.create_task(stay(n)) for n in range(ONLINE))
        for _ in range(ONLINE):
            await arrived.get()
        await asyncio.sleep(6)
        await report(site, f"{ONLINE} online")
        online.append(asyncio.create_task(churn()))
        await report(site, "coming and going")
        for task in online:
            task.cancel()
        await asyncio.wait(online)


def main() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "data") as site:
        asyncio.run(asyncio.wait_for(measure(site), 300))


if __name__ == "__main__":
    main()
