"""What a site has stored, once it has settled."""

import asyncio
from collections import defaultdict
from contextlib import suppress

from kahvehane.config.settings import Settings
from kahvehane.log.commit import read_commit
from kahvehane.log.results import ResultLog
from kahvehane.log.tables import TableLog
from kahvehane_ops.archive_access import archive_of
from tests.support.waiting import eventually

WIND_DOWN_SECONDS = 120


async def what_is_stored(site):
    async with site.bus() as bus, site.schema("projections") as store:

        async def settled():
            await asyncio.sleep(0.5)
            [(unrevealed,)] = await store.rows("SELECT count(*) FROM tables WHERE NOT revealed")
            caught_up = not unrevealed and await site.caught_up("projections")
            return caught_up and await store.rows("TABLE position") == [(await ResultLog(bus).length(),)]

        with suppress(TimeoutError):  # the checker then names what is stuck
            await eventually(settled, WIND_DOWN_SECONDS)
        logs, results, length = defaultdict(list), [], await ResultLog(bus).length()
        settings = Settings(
            database_url=site.addresses["database_url"], archive_url=str(site.data / "archive")
        )
        async with archive_of(settings) as archive:
            async for batch in TableLog(bus, archive).everything({}):
                for commit in (read_commit(each.data) for each in batch):
                    logs[commit.table].append(commit)
            while len(results) < length:
                results += (await ResultLog(bus, archive).after(len(results), length)).values()
        counted = await store.rows("SELECT player, game, wins + losses FROM standings WHERE game = 'tavla'")
    return logs, results, {(player, game): matches for player, game, matches in counted}


async def guests_of(site):
    async with site.schema("lobby") as store:
        return {
            player for (player,) in await store.rows("SELECT id FROM players WHERE registered_at IS NULL")
        }
