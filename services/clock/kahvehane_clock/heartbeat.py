"""Advancing play time, but only for the tables that can be played at."""

import asyncio

import structlog
from prometheus_client import Gauge

from kahvehane.config import installed
from kahvehane.contracts import Nothing
from kahvehane.contracts.health import Health, probe_of
from kahvehane.log.playtime import PlayTime
from kahvehane.log.shards import shards_of
from kahvehane.log.streams import Conflict
from kahvehane.messaging.bus import RESEND_EVERY, Bus, Unavailable
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.table.ids import clock_of
from kahvehane.telemetry.metrics import registry_of
from kahvehane_clock.gateways import GatewayProbes

BEAT_EVERY = 1000
BEAT_WHILE_STALLED_EVERY = 200  # so that one lost probe stops no clock
# The lobby, which a returning player needs, vouches for PostgreSQL too.
NEEDED_BY_EVERY_TABLE = ("lobby", "dice")

STOPPED = Gauge(
    "kahvehane_stopped_seconds",
    "How long play time has stood still in all, where it did longest",
    registry=registry_of("clock"),
)
RUNNING = Gauge(
    "kahvehane_clock_running", "1 while play time runs at every table", registry=registry_of("clock")
)

log = structlog.get_logger()


async def keep_time(bus: Bus, playtime: PlayTime) -> None:
    RUNNING.set_function(lambda: playtime.running)
    STOPPED.set_function(lambda: _longest_stopped(playtime) / 1000)
    gateways = await GatewayProbes.start(bus)

    async def beat() -> set[str]:
        stalled, held = await asyncio.gather(_stalled_clocks(bus), gateways.clocks_to_hold())
        if held is None:
            raise Unavailable("no answer from gateway")
        if held - stalled - set(playtime.beat.held):
            log.warning("a gateway does not answer, so its players' clocks wait", clocks=sorted(held))
        try:
            await playtime.advance(stalled, held)
        except Conflict:
            await playtime.catch_up()
        return stalled

    stalled_before: set[str] = set()
    while True:
        stopped_before = playtime.beat.stopped
        stalled = await retry_on_outage(beat)
        if stalled - stalled_before:
            log.warning("a referee or a shard does not answer", clocks=sorted(stalled))
        if stalled_before - stalled:
            log.info("a referee or a shard answers again", clocks=sorted(stalled_before - stalled))
        if outage := playtime.beat.stopped - stopped_before:
            log.info("clocks run again", stopped_ms=outage)
        stalled_before = stalled
        pause = BEAT_WHILE_STALLED_EVERY if stalled or playtime.beat.held else BEAT_EVERY
        while playtime.age < pause:
            last = playtime.beat
            await asyncio.sleep((pause - playtime.age) / 1000)
            if playtime.beat is not last:  # another replica's beat puts ours off
                await gateways.send()


async def _stalled_clocks(bus: Bus) -> set[str]:
    """Raises `Unavailable` if no table at all can be played at."""
    services = [*NEEDED_BY_EVERY_TABLE, *installed.game_names()]
    answers = await asyncio.gather(
        *(probe_of(name).ask(bus, Nothing(), RESEND_EVERY) for name in services), return_exceptions=True
    )
    healthy = {name: each for name, each in zip(services, answers, strict=True) if isinstance(each, Health)}
    if silent := [name for name in NEEDED_BY_EVERY_TABLE if name not in healthy]:
        raise Unavailable(f"no answer from {', '.join(silent)}")
    shards = await shards_of(bus)
    return {
        clock_of(shard, game)
        for game in installed.game_names()
        for shard in (healthy[game].stalled_shards if game in healthy else shards)
    }


def _longest_stopped(playtime: PlayTime) -> int:
    beat = playtime.beat
    return beat.stopped + max((lag.behind for lag in beat.lags.values()), default=0)
