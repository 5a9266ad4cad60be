"""Who listens to which table. One subscription a table carries its commits to all of them."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from nats.aio.msg import Msg
from prometheus_client import Gauge

from kahvehane.api.frames import Said
from kahvehane.bus import Bus, Unavailable
from kahvehane.ids import TableId
from kahvehane.log.commit import NewerFormat, read_commit
from kahvehane.log.streams import LEADER_ELECTED, chat_subject, live, subject_of
from kahvehane.messages.referee import AtTable, referee_of
from kahvehane.refusal import Refused
from kahvehane_gateway.sockets.listener import Audiences, Listener

QUIET_FOR = 15
_CHECKS_AT_ONCE = 50

SOCKETS = Gauge("kahvehane_sockets", "Open sockets")


class _Room:
    def __init__(self, bus: Bus, table: TableId) -> None:
        self.listeners: set[Listener] = set()
        self.sure_at = time.monotonic()
        self.subscriptions = asyncio.gather(
            bus.connection.subscribe(live(subject_of(table)), cb=self._spread),
            bus.connection.subscribe(live(chat_subject(str(table))), cb=self._nudge),
        )

    async def close(self) -> None:
        for subscription in await self.subscriptions:
            await subscription.unsubscribe()
        del self.subscriptions  # they hold the room, and a cycle would wait for a full collection

    def resynchronise(self) -> None:
        for listener in self.listeners:
            listener.resynchronise()

    async def _nudge(self, _line: Msg) -> None:
        """Each listener fetches it, since what they hear depends on whom they have blocked."""
        for listener in self.listeners:
            listener.say(Said())

    async def _spread(self, message: Msg) -> None:
        self.sure_at = time.monotonic()
        try:
            commit = Audiences(read_commit(message.data))
        except NewerFormat:  # an upgraded referee can still show the table
            self.resynchronise()
            return
        for listener in self.listeners:
            listener.hear(commit)


class Rooms:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._rooms: dict[TableId, _Room] = {}
        self._elected_at = 0.0
        bus.on_gap.append(self._resynchronise)  # live commits are never sent twice

    async def watch_elections(self) -> None:
        async def note(_advisory: Msg) -> None:
            self._elected_at = time.monotonic()

        await self._bus.connection.subscribe(LEADER_ELECTED, cb=note)

    @asynccontextmanager
    async def entered(self, table: TableId, listener: Listener) -> AsyncIterator[None]:
        """Inside, every new commit reaches `listener`. So a view asked for now leaves no gap."""
        room = self._rooms[table] = self._rooms.get(table) or _Room(self._bus, table)
        room.listeners.add(listener)
        SOCKETS.inc()
        try:
            await asyncio.shield(room.subscriptions)
            yield
        finally:
            SOCKETS.dec()
            room.listeners.remove(listener)
            if not room.listeners:
                del self._rooms[table]
                await room.close()

    async def check_quiet_rooms(self) -> None:
        """NATS can lose a live commit as its leader changes, and tell nobody. The next commit would show the
        gap, but the player who never saw this one is the one who has to make it."""
        doubted = max(self._elected_at, time.monotonic() - QUIET_FOR)
        quiet = [each for each in self._rooms.items() if each[1].sure_at < doubted]
        for first in range(0, len(quiet), _CHECKS_AT_ONCE):
            await asyncio.gather(*(self._check(*each) for each in quiet[first : first + _CHECKS_AT_ONCE]))

    async def _check(self, table: TableId, room: _Room) -> None:
        with suppress(Unavailable, Refused):
            asked = time.monotonic()
            view = await referee_of(table.game).view.ask(self._bus, AtTable(str(table), None), patience=1)
            room.sure_at = asked
            for listener in room.listeners:
                listener.know_of(view.version)

    def _resynchronise(self) -> None:
        for room in self._rooms.values():
            room.resynchronise()
