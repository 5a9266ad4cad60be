"""Play time: the site's one clock, which stands still while a game cannot be played.

The clock service advances it by a beat about once a second. Everyone else extrapolates from the
last beat for at most `REACH`, so an outage stops every table's clock with nothing to repair afterwards.
"""

import time
from typing import Self

from msgspec import Struct, json
from nats.aio.msg import Msg

from kahvehane.bus import Bus
from kahvehane.log.streams import BEAT_STREAM, BEAT_SUBJECT, live, read_last, write_after
from kahvehane.table.timing import Moment

REACH = 2000


class Beat(Struct, frozen=True):
    time: int
    stopped: int
    at: int
    """Wall time. It only tells a process that has just started how old the beat is."""


def wall_time() -> int:
    return time.time_ns() // 1_000_000


def _monotonic() -> int:
    return time.monotonic_ns() // 1_000_000


class PlayTime:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._beat = Beat(0, 0, wall_time())
        self._sequence = 0
        self._since = _monotonic()
        self._heard = False

    @classmethod
    async def follow(cls, bus: Bus) -> Self:
        playtime = cls(bus)
        await bus.connection.subscribe(live(BEAT_SUBJECT), cb=playtime._hear)
        await playtime.catch_up()
        return playtime

    @property
    def age(self) -> int:
        """Milliseconds since the last beat."""
        return _monotonic() - self._since

    @property
    def running(self) -> bool:
        return self._heard and self.age < REACH

    def now(self) -> Moment:
        return Moment(self._beat.time + min(self.age, REACH), self._beat.stopped)

    async def catch_up(self) -> None:
        stored = await read_last(self._bus, BEAT_STREAM, BEAT_SUBJECT)
        if stored and stored.seq > self._sequence:
            beat = json.decode(stored.data, type=Beat)
            self._adopt(stored.seq, beat, since=_monotonic() - max(0, wall_time() - beat.at))

    async def advance(self) -> None:
        """Store the next beat. Raises `Conflict` if another replica just did."""
        since, age = _monotonic(), self.age
        played = min(age, REACH)
        beat = Beat(self._beat.time + played, self._beat.stopped + age - played, wall_time())
        sequence = await write_after(self._bus, BEAT_SUBJECT, self._sequence, json.encode(beat))
        # Counting from before the write keeps the time that writes take from slowing the clock.
        self._adopt(sequence, beat, since)

    async def _hear(self, message: Msg) -> None:
        self._heard = True
        sequence = int((message.headers or {})["Nats-Sequence"])
        if sequence > self._sequence:
            self._adopt(sequence, json.decode(message.data, type=Beat), _monotonic())

    def _adopt(self, sequence: int, beat: Beat, since: int) -> None:
        if sequence >= self._sequence:
            self._sequence, self._beat, self._since = sequence, beat, since
