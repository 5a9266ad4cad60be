"""Play time, which stands still for a table while it cannot be played at.

The clock service advances it by a beat about once a second. Everyone else extrapolates from the last beat for
at most `REACH`, so an outage stops the clocks with nothing to repair afterwards. An outage of one game's
referees, or of one shard, stops only those tables: their clock then lags behind the site's for good.
A gateway that hangs stops the clocks of its players in the same way.
"""

import time
from collections.abc import Collection
from datetime import timedelta
from typing import Self

from msgspec import Struct, json
from nats.aio.msg import Msg

from kahvehane.log.streams import BEAT_STREAM, BEAT_SUBJECT, live, read_last, write_after
from kahvehane.messaging.bus import Bus
from kahvehane.table.timing import Moment
from kahvehane.telemetry.stopwatch import timed

REACH = 2000


class Lag(Struct, frozen=True, array_like=True):
    """How one clock (`TableId.clock`) differs from the site's."""

    behind: int = 0
    reach: int = REACH
    """How far past the beat it may run. This runs out while its probes fail."""


_NO_LAG = Lag()


class Heartbeat(Struct, frozen=True, omit_defaults=True):
    time: int
    stopped: int
    at: int
    """Wall time. It only tells a process that has just started how old the beat is."""
    lags: dict[str, Lag] = {}
    held: tuple[str, ...] = ()
    """Clocks that only wait for the players of a silent gateway. Their tables can be played at."""

    def moment(self, clock: str, age: int = 0) -> Moment:
        """An outage that is still under way counts as stopped time too, so it falls in its own turn."""
        lag = self.lags.get(clock, _NO_LAG)
        ran = min(age, lag.reach)
        return Moment(self.time - lag.behind + ran, self.stopped + lag.behind + age - ran)

    def runs(self, clock: str, age: int) -> bool:
        return age < self.lags.get(clock, _NO_LAG).reach

    def following(
        self, age: int, stalled: Collection[str], at: int, held: Collection[str] = ()
    ) -> "Heartbeat":
        """The beat that comes `age` later, when the probes of the `stalled` clocks have just failed."""
        played = min(age, REACH)
        stopping = {*stalled, *held}
        lags = {}
        for clock in {*self.lags, *stopping}:
            lag = self.lags.get(clock, _NO_LAG)
            ran = min(age, lag.reach)
            lags[clock] = Lag(lag.behind + played - ran, lag.reach - ran if clock in stopping else REACH)
        lagging = {clock: lag for clock, lag in lags.items() if lag != _NO_LAG}
        only_held = tuple(sorted(stopping.difference(stalled)))
        return Heartbeat(self.time + played, self.stopped + age - played, at, lagging, only_held)


def wall_time() -> int:
    return time.time_ns() // 1_000_000


def wall_time_before(age: timedelta) -> int:
    return wall_time() - age // timedelta(milliseconds=1)


def _monotonic() -> int:
    return time.monotonic_ns() // 1_000_000


class PlayTime:
    """This process's reading of play time."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._beat = Heartbeat(0, 0, wall_time())
        self._sequence = 0
        self._since = _monotonic()
        self._heard = False
        self._had_a_gap = False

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
    def beat(self) -> Heartbeat:
        return self._beat

    @property
    def running(self) -> bool:
        """Whether every table can be played at. A held clock counts, since its players must be let in."""
        clocks = self._beat.lags.keys() - self._beat.held
        return self._heard and self.age < REACH and all(map(self.runs, clocks))

    def runs(self, clock: str) -> bool:
        return self._heard and self._beat.runs(clock, self.age)

    def now(self, clock: str) -> Moment:
        return self._beat.moment(clock, self.age)

    async def checked_now(self, clock: str) -> Moment:
        """For a decision. A process that was frozen wakes to old beats, so after a gap it reads the last."""
        if self._had_a_gap or self.age >= REACH:
            with timed("play_time"):
                await self.catch_up()
            self._had_a_gap = False
        return self.now(clock)

    async def catch_up(self) -> None:
        stored = await read_last(self._bus, BEAT_STREAM, BEAT_SUBJECT)
        if stored and stored.seq > self._sequence:
            beat = json.decode(stored.data, type=Heartbeat)
            since = _monotonic() - max(0, wall_time() - beat.at)
            # Whatever the machines' wall clocks say, it is no older than the beat before it.
            self._adopt(stored.seq, beat, max(since, self._since) if self._sequence else since)

    async def advance(self, stalled: Collection[str], held: Collection[str] = ()) -> None:
        """Store the next beat. Raises `Conflict` if another replica just did."""
        since = _monotonic()
        beat = self._beat.following(self.age, stalled, wall_time(), held)
        sequence = await write_after(self._bus, BEAT_SUBJECT, self._sequence, json.encode(beat))
        # Counting from before the write keeps the time that writes take from slowing the clock.
        self._adopt(sequence, beat, since)

    async def _hear(self, message: Msg) -> None:
        self._heard = True
        sequence = int((message.headers or {})["Nats-Sequence"])
        if sequence > self._sequence:
            self._had_a_gap |= self.age >= REACH
            self._adopt(sequence, json.decode(message.data, type=Heartbeat), _monotonic())

    def _adopt(self, sequence: int, beat: Heartbeat, since: int) -> None:
        if sequence >= self._sequence:
            self._sequence = sequence
            self._beat = beat
            self._since = since
