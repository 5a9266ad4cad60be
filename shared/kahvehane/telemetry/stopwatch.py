"""Where the time of one request, move or call goes. It needs no library, so the client can import it."""

from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import perf_counter

from kahvehane.telemetry.loop_stalls import LOOP_STALLS

Breakdown = dict[str, int]
"""Milliseconds, by part. `a/b` is the share of the call `a` that its service spent on `b`."""

_BREAKDOWNS_KEPT = 1000
_of_calls: OrderedDict[str, Counter[str]] = OrderedDict()


class Stopwatch:
    """Times the work of the current task, and of those that it starts, from now until `stop`."""

    __slots__ = ("_began", "_calls", "_ended", "_excused", "_parts")

    def __init__(self) -> None:
        self._began = perf_counter()
        self._ended = 0.0
        self._excused = 0.0
        self._parts: list[tuple[str, float]] = []
        self._calls: list[tuple[str, str]] = []
        STOPWATCH.set(self)

    @property
    def elapsed(self) -> float:
        """In seconds, with those that do not count."""
        return (self._ended or perf_counter()) - self._began

    def stop(self) -> float:
        """Returns the seconds that count. Only the first call stops it."""
        self._ended = self._ended or perf_counter()
        return self._ended - self._began - self._excused

    def add(self, part: str, seconds: float) -> None:
        if not self._ended:
            self._parts.append((part, seconds))

    def add_earlier(self, part: str, seconds: float) -> None:
        """For time that had passed before the stopwatch was made."""
        self._began -= seconds
        self.add(part, seconds)

    def excuse(self, seconds: float) -> None:
        if not self._ended:
            self._excused += seconds

    def note_call(self, subject: str, reply: str) -> None:
        if not self._ended:
            self._calls.append((subject, reply))

    def breakdown(self) -> Breakdown:
        """The largest part first. A stall of the event loop overlaps the part in which it fell."""
        seconds: dict[str, float] = {"other": self.stop() - sum(spent for _, spent in self._parts)}
        for part, spent in self._parts:
            seconds[part] = seconds.get(part, 0) + spent
        seconds["loop_stalled"] = LOOP_STALLS.between(self._began, self._ended)
        parts = Counter({part: round(1000 * spent) for part, spent in seconds.items()})
        for subject, reply in self._calls:
            parts.update({f"{subject}/{part}": spent for part, spent in _of_calls.get(reply, {}).items()})
        return dict((+parts).most_common())


STOPWATCH: ContextVar[Stopwatch | None] = ContextVar("stopwatch", default=None)


class timed:  # noqa: N801
    """A block whose time is put down to `part`. It is a class because that costs a move less."""

    __slots__ = ("_began", "_part")

    def __init__(self, part: str) -> None:
        self._part = part

    def __enter__(self) -> None:
        self._began = perf_counter()

    def __exit__(self, *_error: object) -> None:
        if stopwatch := STOPWATCH.get():
            stopwatch.add(self._part, perf_counter() - self._began)


@contextmanager
def untimed() -> Iterator[None]:
    """A block that is meant to take long, or that waits for the client."""
    stopwatch = STOPWATCH.get()
    STOPWATCH.set(None)
    began = perf_counter()
    try:
        yield
    finally:
        STOPWATCH.set(stopwatch)
        if stopwatch:
            stopwatch.excuse(perf_counter() - began)


def keep_breakdown(reply: str, breakdown: Breakdown) -> None:
    """What another service says of the call that has this reply subject. Its copies may overlap."""
    _of_calls[reply] = _of_calls.get(reply, Counter()) | Counter(breakdown)
    if len(_of_calls) > _BREAKDOWNS_KEPT:
        _of_calls.popitem(last=False)
