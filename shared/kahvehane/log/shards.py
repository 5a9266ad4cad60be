"""Which shards there are. The streams themselves say, so adding one needs no restart and moves no table."""

import time
from weakref import WeakKeyDictionary

from msgspec import Struct, json

from kahvehane.log.streams import BEAT_STREAM, SNAPSHOT_PREFIX, stream_of
from kahvehane.messaging.bus import Bus, Unavailable

POLL_EVERY = 10

_known: WeakKeyDictionary[Bus, tuple[float, list[int]]] = WeakKeyDictionary()


class _Names(Struct):
    streams: list[str] | None = None
    error: object = None


async def stream_names(bus: Bus) -> list[str]:
    answer = json.decode(await bus.request("$JS.API.STREAM.NAMES", b"{}"), type=_Names)
    if answer.error:
        raise Unavailable(f"JetStream: {answer.error}")
    return answer.streams or []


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
