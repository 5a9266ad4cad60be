"""`python -m tests.support.installation DATA COMMAND…`: does that `kahvehane` serve this checkout's site?"""

import asyncio
import json
import sys
from pathlib import Path

import aiohttp

from kahvehane.client import Client
from kahvehane_gateway.http.assets import static_files
from tests.support.playing import match_between, play_out
from tests.support.site import Site

SERVED = static_files()


async def visit(site):
    async with Client(site.url) as host, Client(site.url) as guest:
        await host.enter("Ayşe")
        await guest.enter("Mehmet")
        async with match_between(host, guest, length=1) as seats:
            await play_out(seats)
        table = seats[0].table.id
        assert json.loads(await host.record(table))["outcome"]["reason"] == "played"
    async with aiohttp.ClientSession(site.url, raise_for_status=True) as http:
        for path, words in {
            "/": "Masayı kur",
            "/help/okey": "Kurallar",
            f"/t/{table}": "Zarları doğrula",
        }.items():
            assert words in await (await http.get(path)).text(), path
        for name, file in SERVED.items():
            assert await (await http.get(f"/static/{name}")).read() == file.read_bytes(), file
    print(f"played a match; the pages and {len(SERVED)} files are as in the checkout")


if __name__ == "__main__":
    with Site(Path(sys.argv[1]), command=sys.argv[2:]) as running:
        asyncio.run(visit(running))
