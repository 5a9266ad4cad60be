"""Advancing play time, but only while a game can be played."""

import asyncio

import structlog
from prometheus_client import Gauge

from kahvehane import installed
from kahvehane.api import Nothing
from kahvehane.bus import RESEND_EVERY, Bus, Unavailable
from kahvehane.log.streams import Conflict
from kahvehane.messages import probe_of
from kahvehane.playtime import PlayTime
from kahvehane.runtime.outage import persistently

BEAT_EVERY = 1000

STOPPED = Gauge("kahvehane_stopped_seconds", "How long play time has stood still, in all")

RUNNING = Gauge("kahvehane_clock_running", "1 while play time runs")

log = structlog.get_logger()


async def keep_time(bus: Bus, playtime: PlayTime) -> None:
    # A referee vouches for the log's shards too. The lobby, which a returning player needs, for PostgreSQL.
    needed = ["gateway", "lobby", "dice", *installed.game_names()]

    RUNNING.set_function(lambda: playtime.running)

    async def beat() -> None:
        await _probe(bus, needed)
        try:
            await playtime.advance()
        except Conflict:
            await playtime.catch_up()

    while True:
        stopped = playtime.now().stopped
        await persistently(beat)
        STOPPED.set(playtime.now().stopped / 1000)
        if outage := playtime.now().stopped - stopped:
            log.info("clocks run again", stopped_ms=outage)
        while playtime.age < BEAT_EVERY:  # noqa: ASYNC110 (another replica's beat puts ours off)
            await asyncio.sleep((BEAT_EVERY - playtime.age) / 1000)


async def _probe(bus: Bus, services: list[str]) -> None:
    answers = await asyncio.gather(
        *(probe_of(name).ask(bus, Nothing(), RESEND_EVERY) for name in services), return_exceptions=True
    )
    if silent := [name for name, answer in zip(services, answers, strict=True) if answer != Nothing()]:
        raise Unavailable(f"no answer from {', '.join(silent)}")
