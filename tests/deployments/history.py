"""What a site must still have after a restore: accounts, an archived match, and a match in play."""

import re
import shlex
import time
from typing import NamedTuple

from kahvehane.client import Client
from kahvehane_audit import verify
from kahvehane_tavla.rules import TAVLA
from tests.deployments.deployment import PATIENCE, URL
from tests.support.people import PASSWORD, SUFFIXES
from tests.support.playing import match_between, play_out
from tests.support.waiting import eventually

_PRINT_METRICS = (
    "import urllib.request as web; print(web.urlopen('http://127.0.0.1:9100/metrics').read().decode())"
)


class History(NamedTuple):
    names: list[str]
    archived: str
    record: bytes
    in_play: str


async def make_history(site):
    names = [f"{name} {next(SUFFIXES)}" for name in ("Ayşe", "Mehmet")]
    async with Client(URL) as ayse, Client(URL) as mehmet:
        await ayse.register(names[0], PASSWORD)
        await mehmet.register(names[1], PASSWORD)
        async with match_between(ayse, mehmet, length=1) as seats:
            await play_out(seats)
        archived = seats[0].table.id

        async def is_archived():
            await site.hurry_the_archiver()
            return archived in await site.query("SELECT table_id FROM archive.tables")

        await eventually(is_archived, seconds=120)
        async with match_between(ayse, mehmet, length=1, clock="1d") as seats:
            return History(names, archived, await ayse.record(archived), seats[0].table.id)


async def wait_for_an_outside_copy(site):
    """Of the site as it is now."""
    for _ in range(2):  # the first may have begun earlier
        now = time.time()

        async def is_newer(now=now):
            metrics = await site.within("offsite-backup", f"python -c {shlex.quote(_PRINT_METRICS)}")
            return (
                float(re.search(r"^kahvehane_offsite_backup_timestamp_seconds\S* (\S+)", metrics, re.M)[1])
                > now
            )

        await eventually(is_newer, PATIENCE)


async def assert_kept(site, history):
    await site.wait_until_playable()
    async with Client(URL) as ayse, Client(URL) as mehmet:
        await ayse.sign_in(history.names[0], PASSWORD)
        await mehmet.sign_in(history.names[1], PASSWORD)
        keys = (await ayse.request("GET", "/api/keys"))["keys"]
        assert verify(history.record, keys).fault is None
        assert verify(await ayse.record(history.archived), keys).fault is None
        async with (
            ayse.connect(history.in_play, TAVLA) as white,
            mehmet.connect(history.in_play, TAVLA) as black,
        ):
            await play_out([white, black])
        assert verify(await ayse.record(history.in_play), keys).fault is None
    await site.audit()
