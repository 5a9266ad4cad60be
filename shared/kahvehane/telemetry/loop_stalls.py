"""When this process's event loop stood still: it ran something long, or the machine gave it no CPU."""

import asyncio
from collections import deque
from collections.abc import Callable
from itertools import takewhile
from math import inf
from time import perf_counter

_LOOK_EVERY = 0.1
_SHORTEST = 0.025


class LoopStalls:
    """A stall is seen from when a timer was due, so it may have been up to `_LOOK_EVERY` longer."""

    def __init__(self) -> None:
        self._latest: deque[tuple[float, float]] = deque(maxlen=100)
        self._due = inf

    async def keep_watching(self, on_stall: Callable[[float], None]) -> None:
        try:
            while True:
                self._due = perf_counter() + _LOOK_EVERY
                await asyncio.sleep(_LOOK_EVERY)
                now = perf_counter()
                if now - self._due >= _SHORTEST:
                    self._latest.append((self._due, now))
                    on_stall(now - self._due)
        finally:
            self._due = inf

    def has_just_stalled(self) -> bool:
        now = perf_counter()
        return now - self._due >= _SHORTEST or bool(self._latest and now - self._latest[-1][1] < _LOOK_EVERY)

    def between(self, began: float, ended: float) -> float:
        """In seconds. Work that a stall has held up may ask before the timer has had its turn."""
        stalls = list(takewhile(lambda stall: stall[1] > began, reversed(self._latest)))
        if ended - self._due >= _SHORTEST:
            stalls.append((self._due, ended))
        return sum(max(0, min(end, ended) - max(start, began)) for start, end in stalls)


LOOP_STALLS = LoopStalls()
