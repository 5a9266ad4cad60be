"""Which shards there are. The streams themselves say, so adding one needs no restart and moves no table."""

import time
from contextlib import suppress
from weakref import WeakKeyDictionary

from nats.js.errors import NotFoundError

from kahvehane.config.installed import CONSUMERS
from kahvehane.log.streams import BEAT_STREAM, SNAPSHOT_PREFIX, checked_answer, stream_of
from kahvehane.messaging.bus import Bus, Unavailable

POLL_EVERY = 10

_known: WeakKeyDictionary[Bus, tuple[float, list[int]]] = WeakKeyDictionary()


async def stream_names(bus: Bus) -> list[str]:
    return checked_answer("JetStream", await bus.request("$JS.API.STREAM.NAMES", b"{}")).get("streams") or []


def shards_among(streams: list[str]) -> set[int]:
    """One that is being made again counts, so that its tables are unavailable and not unknown."""
    prefix = stream_of(0).removesuffix("0")
    names = (name.removeprefix(SNAPSHOT_PREFIX) for name in streams)
    return {int(name.removeprefix(prefix)) for name in names if name.startswith(prefix)}


async def shards_of(bus: Bus, within: float = POLL_EVERY) -> list[int]:
    """As of at most `within` seconds ago. While NATS cannot say, the last answer stands: shards never go."""
    asked, shards = _known.get(bus, (0.0, []))
    if not shards or time.monotonic() - asked > within:
        _known[bus] = time.monotonic(), shards  # others go on with these meanwhile
        try:
            names = await stream_names(bus)
        except Unavailable:
            if shards:
                return shards
            raise
        if BEAT_STREAM not in names and not shards:
            raise Unavailable("there are no streams yet; run: kahvehane provision")
        shards = sorted({*shards, *shards_among(names)})
        _known[bus] = time.monotonic(), shards
    return shards


async def consumer_positions(bus: Bus, stream: str) -> dict[str, int]:
    """Each is asked by name, because a list would wait for temporary consumers on nodes that are down."""
    positions = {}
    for name in CONSUMERS:
        with suppress(NotFoundError):
            floor = (await bus.jetstream.consumer_info(stream, name)).ack_floor
            positions[name] = floor.stream_seq if floor else 0
    return positions
