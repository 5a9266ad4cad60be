"""Sends play time to every socket: to all at once when the clocks stop or start, otherwise in groups."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from kahvehane.api.frames import Time
from kahvehane.log.playtime import PlayTime
from kahvehane.table.ids import TableId
from kahvehane_gateway.sockets.sender import SocketSender, framed

EVERY = 4
_GROUPS = 80  # so many that no move waits behind one


class TimeBroadcaster:
    """Sends the `time` frames."""

    def __init__(self, playtime: PlayTime) -> None:
        self._playtime = playtime
        self._groups: list[dict[SocketSender, str]] = [{} for _ in range(_GROUPS)]
        """Each listener, with the clock that its table runs on."""
        self._listening: Counter[str] = Counter()
        self._told: dict[str, Time] = {}
        """Both go by clock."""

    @contextmanager
    def sending_to(self, sender: SocketSender, table: TableId) -> Iterator[None]:
        group = self._groups[hash(table) % _GROUPS]
        group[sender] = table.clock
        self._listening[table.clock] += 1
        try:
            now = self._time(table.clock)
            self._told.setdefault(table.clock, now)
            sender.send_frame(now)
            yield
        finally:
            del group[sender]
            self._listening[table.clock] -= 1

    async def keep_broadcasting(self) -> None:
        slot = _slot()
        while True:
            await asyncio.sleep(EVERY / _GROUPS if any(self._groups) else 0.5)
            before = self._told
            self._told = {clock: self._time(clock) for clock in before if self._listening[clock]}
            changed = {clock for clock, told in self._told.items() if _is_news(before[clock], told)}
            last = slot
            slot = _slot()
            # A busy loop wakes late, and then has several groups to tell.
            due = {n % _GROUPS for n in range(last, slot)[:_GROUPS]}
            frames = {clock: framed(told) for clock, told in self._told.items()}
            for n in range(_GROUPS) if changed else due:
                for sender, clock in self._groups[n].items():
                    if n in due or clock in changed:
                        sender.send(frames[clock])

    def _time(self, clock: str) -> Time:
        now = self._playtime.now(clock)
        return Time(now.time, self._playtime.runs(clock), now.stopped)


def _is_news(before: Time, now: Time) -> bool:
    return now.running != before.running or (now.running and now.stopped != before.stopped)


def _slot() -> int:
    return int(time.monotonic() * _GROUPS / EVERY)
