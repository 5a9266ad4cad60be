"""Who listens to which table. One subscription a table carries its commits to all of them."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec import json
from nats.aio.msg import Msg
from prometheus_client import Gauge

from kahvehane.api.frames import Said, Time
from kahvehane.bus import Bus
from kahvehane.ids import TableId
from kahvehane.log.commit import read_commit
from kahvehane.log.streams import chat_subject, live, subject_of
from kahvehane.playtime import PlayTime
from kahvehane_gateway.sockets.listener import Audiences, Listener

TELL_TIME_EVERY = 4
_LOOK_EVERY = 0.1

SOCKETS = Gauge("kahvehane_sockets", "Open sockets")


class _Room:
    def __init__(self, bus: Bus, table: TableId) -> None:
        self.listeners: set[Listener] = set()
        self.subscriptions = asyncio.gather(
            bus.connection.subscribe(live(subject_of(table)), cb=self._spread),
            bus.connection.subscribe(live(chat_subject(str(table))), cb=self._nudge),
        )

    async def _nudge(self, _line: Msg) -> None:
        """Each listener fetches it, since what they hear depends on whom they have blocked."""
        for listener in self.listeners:
            listener.say(Said())

    async def _spread(self, message: Msg) -> None:
        commit = Audiences(read_commit(message.data))
        for listener in self.listeners:
            listener.hear(commit)


class Rooms:
    def __init__(self, bus: Bus, playtime: PlayTime) -> None:
        self._bus = bus
        self._playtime = playtime
        self._rooms: dict[TableId, _Room] = {}
        bus.on_gap.append(self._resynchronise)  # live commits are never sent twice

    @asynccontextmanager
    async def entered(self, table: TableId, listener: Listener) -> AsyncIterator[None]:
        """Inside, every new commit reaches `listener`. So a view asked for now leaves no gap."""
        room = self._rooms[table] = self._rooms.get(table) or _Room(self._bus, table)
        room.listeners.add(listener)
        SOCKETS.inc()
        try:
            await asyncio.shield(room.subscriptions)
            listener.say(self._time())
            yield
        finally:
            SOCKETS.dec()
            room.listeners.remove(listener)
            if not room.listeners:
                del self._rooms[table]
                for subscription in await room.subscriptions:
                    await subscription.unsubscribe()

    async def keep_telling_time(self) -> None:
        """Every few seconds, and at once when the clocks stop or start."""
        told, told_at = self._time(), time.monotonic()
        while True:
            await asyncio.sleep(_LOOK_EVERY)
            now = self._time()
            changed = (now.running, now.stopped) != (told.running, told.stopped)
            if changed or time.monotonic() - told_at >= TELL_TIME_EVERY:
                told, told_at, frame = now, time.monotonic(), json.encode(now)
                for listener in self._everyone():
                    listener.send(frame)

    def _time(self) -> Time:
        now = self._playtime.now()
        return Time(now.time, self._playtime.running, now.stopped)

    def _everyone(self) -> list[Listener]:
        return [listener for room in self._rooms.values() for listener in room.listeners]

    def _resynchronise(self) -> None:
        for listener in self._everyone():
            listener.resynchronise()
