"""One measurement: seat everybody, warm up, count for a while, and see who is left waiting."""

import asyncio
import gc
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import click

from kahvehane.client import Client
from kahvehane.runtime.memory import keep_collecting
from kahvehane_cli.load.party import Party, random_player_of
from kahvehane_cli.load.tally import Report, Tally

ARRIVING_AT_ONCE = 20
SEATING_SECONDS = 30
WARM_UP_SECONDS = 7
STALLED_AFTER = 5


async def measure(
    url: str, game: str, tables: int, think: float, seconds: float, records: Path | None
) -> Report:
    random_player_of(game)
    async with Client(url, patience=3) as scout:
        await scout.open_tables()  # a wrong address fails now, and once
    if records:
        records.mkdir(parents=True, exist_ok=True)  # noqa: ASYNC240
    tally = Tally()
    async with crowd(url, game, tables, think, tally, records):
        await asyncio.sleep(seconds)
    for error, times in tally.errors.most_common(10):
        click.echo(f"{times} × {error}", err=True)
    return tally.report(seconds)


@asynccontextmanager
async def crowd(
    url: str, game: str, tables: int, think: float, tally: Tally, records: Path | None = None
) -> AsyncIterator[list[Party]]:
    """Inside, every table is being played at, and `tally` counts."""
    door = asyncio.Semaphore(ARRIVING_AT_ONCE)
    playing: list[asyncio.Task[None]] = []

    async def arrive(number: int) -> Party:
        async with door:
            clients = [
                await everyone.enter_async_context(Client(url)) for _ in range(random_player_of(game).seats)
            ]
            for seat, client in enumerate(clients):
                await client.enter(f"Load {number}.{seat}")
            party = Party(clients, game, think, tally, records)
            playing.append(asyncio.create_task(party.play_on()))
            await _wait([party.seated], SEATING_SECONDS)
            return party

    async with AsyncExitStack() as everyone:
        try:
            parties = await asyncio.gather(*(arrive(number) for number in range(1, tables + 1)))
            await _wait((party.warm for party in parties), WARM_UP_SECONDS)
            gc.freeze()  # or the collector's pauses would pass for the server's
            playing.append(asyncio.create_task(keep_collecting()))
            tally.begun.set()
            yield parties
            tally.over = True
            await _wait((party.served for party in parties), STALLED_AFTER)
            tally.stalled_tables = sum(not party.served.is_set() for party in parties)
        finally:
            for task in playing:
                task.cancel()
            endings = await asyncio.gather(*playing, return_exceptions=True)
    tally.errors.update(repr(ending) for ending in endings if isinstance(ending, Exception))


async def _wait(events: Iterable[asyncio.Event], seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            for event in events:
                await event.wait()
