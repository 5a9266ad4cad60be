"""A crowd of players: seat everybody, warm up, count for a while, and see who is left waiting."""

import asyncio
import gc
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from kahvehane.client import Client
from kahvehane.config import installed
from kahvehane.runtime.memory import keep_collecting
from kahvehane_ops.load.player_group import PlayerGroup, random_player_of
from kahvehane_ops.load.statistics import LoadStatistics

ARRIVING_AT_ONCE = 20
SEATING_SECONDS = 30
WARM_UP_SECONDS = 7
STALLED_AFTER = 5


@asynccontextmanager
async def crowd(
    url: str,
    game: str,
    tables: int,
    think: float,
    statistics: LoadStatistics,
    records: Path | None = None,
    options: Mapping[str, Any] = {},
) -> AsyncIterator[list[PlayerGroup]]:
    """Inside, every table is being played at, and `statistics` counts."""
    player = random_player_of(game)
    rules = installed.game(game)
    rules.setup(
        {**player.options, **options}, rules.settings_type(), None
    )  # a wrong option fails now, and once
    async with Client(url, patience=3) as scout:
        await scout.open_tables()  # a wrong address fails now, and once
    if records:
        records.mkdir(parents=True, exist_ok=True)  # noqa: ASYNC240
    arrivals = asyncio.Semaphore(ARRIVING_AT_ONCE)
    playing: list[asyncio.Task[None]] = []

    async def arrive(number: int) -> PlayerGroup:
        async with arrivals:
            clients = [await everyone.enter_async_context(Client(url)) for _ in range(player.seats)]
            for seat, client in enumerate(clients):
                await client.enter(f"Load {number}.{seat}")
            group = PlayerGroup(clients, game, think, statistics, records, options)
            playing.append(asyncio.create_task(group.play_on()))
            await _wait([group.seated], SEATING_SECONDS)
            return group

    async with AsyncExitStack() as everyone:
        try:
            groups = await asyncio.gather(*(arrive(number) for number in range(1, tables + 1)))
            await _wait((group.warm for group in groups), WARM_UP_SECONDS)
            gc.freeze()  # or the collector's pauses would pass for the server's
            playing.append(asyncio.create_task(keep_collecting()))
            statistics.begun.set()
            yield groups
            statistics.over = True
            await _wait((group.served for group in groups), STALLED_AFTER)
            statistics.stalled_tables = sum(not group.served.is_set() for group in groups)
        finally:
            for task in playing:
                task.cancel()
            endings = await asyncio.gather(*playing, return_exceptions=True)
    statistics.errors.update(repr(ending) for ending in endings if isinstance(ending, Exception))


async def _wait(events: Iterable[asyncio.Event], seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            for event in events:
                await event.wait()
