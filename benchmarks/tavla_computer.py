"""`python -m benchmarks.tavla_computer`: how long people wait for the tavla computer, on a new site."""

import asyncio
import random
import statistics
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import aiohttp

from kahvehane.client import Client, LiveTable
from kahvehane_tavla.bot.evaluator import engine
from kahvehane_tavla.bot.levels import choose
from kahvehane_tavla.bot.search import PlayRanker
from kahvehane_tavla.bot.stakes import NO_MATCH
from kahvehane_tavla.rules import TAVLA, Match, Play, ResignMatch
from tests.support.playing import a_play, match_between
from tests.support.site import Site

TABLES = 100
THINK_SECONDS = 5
SECONDS = 100
REVIEWED_TURNS = 270


async def keep_playing(site: Site, waits: list[float]) -> None:
    await asyncio.sleep(random.uniform(0, THINK_SECONDS))
    async with Client(site.url) as person:
        await person.enter("Person")
        while True:
            async with person.connect(await person.host("tavla", against="hard"), TAVLA) as seat:
                while turn := await seat.my_turn():
                    await asyncio.sleep(0 if turn.forced else THINK_SECONDS * random.uniform(0.5, 1.5))
                    sent = time.monotonic()
                    await seat.send(a_play(seat))
                    await seat.until(
                        lambda seat=seat, turn=turn: seat.table.turns > turn.number + 1 or not seat.table.turn
                    )
                    waits.append(time.monotonic() - sent)


async def replies(site: Site) -> None:
    waits: list[float] = []
    with suppress(TimeoutError):
        async with asyncio.timeout(SECONDS), asyncio.TaskGroup() as people:
            for _ in range(TABLES):
                people.create_task(keep_playing(site, waits))
    cuts = statistics.quantiles(waits, n=100)
    print(f"{len(waits)} replies at {TABLES} tables: p50 {cuts[49]:.2f} s, p99 {cuts[98]:.2f} s")
    async with aiohttp.request("GET", site.addresses["metrics"]["bots"] + "/metrics") as response:
        print(*(line for line in (await response.text()).splitlines() if "searches_total{" in line), sep="\n")


async def review(site: Site) -> None:
    """Of the first five-point match between two orta players that lasts long enough."""
    ranker = PlayRanker(engine(), NO_MATCH)

    async def play(seat: LiveTable[Match]) -> None:
        while turn := await seat.my_turn():
            moves = choose("medium", ranker, seat.game.board(turn.seat), seat.game.dice).moves
            await seat.send(ResignMatch() if turn.number > REVIEWED_TURNS else Play(moves, turn=turn.number))

    async with Client(site.url) as host, Client(site.url) as guest:
        await host.enter("Host")
        await guest.enter("Guest")
        while True:
            async with match_between(host, guest) as seats:
                await asyncio.gather(*map(play, seats))
            if seats[0].table.turns > REVIEWED_TURNS:
                break
        began = time.monotonic()
        turns = (await host.review(seats[0].table.id)).turns
        print(f"a review of {len(turns)} turns: {time.monotonic() - began:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "data", bot_pace_seconds=0) as running:
        asyncio.run(review(running))
        asyncio.run(replies(running))
