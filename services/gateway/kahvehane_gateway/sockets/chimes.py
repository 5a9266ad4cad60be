"""Tells every socket the time: all at once when the clocks stop or start, otherwise a few at a time."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from kahvehane.api.frames import Time
from kahvehane.ids import TableId
from kahvehane.playtime import PlayTime
from kahvehane_gateway.sockets.listener import Listener, framed

EVERY = 4
_GROUPS = 80  # so many that no move waits behind one


class Chimes:
    def __init__(self, playtime: PlayTime) -> None:
        self._playtime = playtime
        self._groups: list[set[Listener]] = [set() for _ in range(_GROUPS)]

    @contextmanager
    def heard_by(self, listener: Listener, table: TableId) -> Iterator[None]:
        group = self._groups[hash(table) % _GROUPS]
        group.add(listener)
        try:
            listener.say(self._time())
            yield
        finally:
            group.remove(listener)

    async def keep_ringing(self) -> None:
        told, slot = self._time(), _slot()
        while True:
            await asyncio.sleep(EVERY / _GROUPS if any(self._groups) else 0.5)
            before, told = told, self._time()
            last, slot = slot, _slot()
            changed = (before.running, before.stopped) != (told.running, told.stopped)
            # A busy loop wakes late, and then has several groups to tell.
            due = range(_GROUPS) if changed else range(last, slot)[:_GROUPS]
            frame = framed(told)
            for n in due:
                for listener in self._groups[n % _GROUPS]:
                    listener.send(frame)

    def _time(self) -> Time:
        now = self._playtime.now()
        return Time(now.time, self._playtime.running, now.stopped)


def _slot() -> int:
    return int(time.monotonic() * _GROUPS / EVERY)
