"""Noting when seated players' sockets come, go or wait long, and telling the lobby in a batch a second."""

import secrets
import time
from collections import deque
from contextlib import suppress
from itertools import islice

from kahvehane.api.frames import View
from kahvehane.contracts.timelines import (
    REPORT_SOCKETS,
    SHORTEST_DELAY_MS,
    SocketEvent,
    SocketEventKind,
    SocketReport,
)
from kahvehane.log.playtime import wall_time
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane_gateway.limits.token_bucket import RateLimit, TokenBucket

_HELD_AT_MOST = 100_000  # while the lobby is away
_SENT_AT_ONCE = 2000
_SIGN_OF_LIFE_EVERY = 5


class SocketRecorder:
    """The events of this gateway that the lobby has yet to store."""

    def __init__(self, bus: Bus) -> None:
        self.open_sockets: set[RecordedSocket] = set()
        self.limit = RateLimit(60, per_second=0.2)
        """For one player at one table."""
        self.delays = TokenBucket(2000, per_second=20)
        """For everybody, so that an overloaded site is given little more to do."""
        self._bus = bus
        self._gateway = secrets.token_hex(8)
        self._events: deque[SocketEvent] = deque()
        self._reported_at = 0.0

    def add(self, event: SocketEvent) -> None:
        if len(self._events) < _HELD_AT_MOST:
            self._events.append(event)

    async def report(self) -> None:
        while self._events or self._owes_a_sign_of_life():
            batch = list(islice(self._events, _SENT_AT_ONCE))
            await REPORT_SOCKETS.ask(self._bus, SocketReport(self._gateway, batch))
            self._reported_at = time.monotonic()
            for _ in batch:
                self._events.popleft()
            if len(batch) < _SENT_AT_ONCE:
                return

    async def stop(self) -> None:
        """As the gateway stops, and before it closes the sockets."""
        for socket in list(self.open_sockets):
            socket.end("gateway_stopped")
        events = list(self._events)
        with suppress(Unavailable):
            for first in range(0, len(events), _SENT_AT_ONCE):
                report = SocketReport(self._gateway, events[first : first + _SENT_AT_ONCE])
                await REPORT_SOCKETS.tell(self._bus, report)

    def _owes_a_sign_of_life(self) -> bool:
        return bool(self.open_sockets) and time.monotonic() - self._reported_at >= _SIGN_OF_LIFE_EVERY


class RecordedSocket:
    """One socket. Nothing is noted until it is open, at a table that has not ended, for a seated player."""

    def __init__(self, recorder: SocketRecorder, table: str, player: str | None) -> None:
        self._recorder = recorder
        self._table = table
        self._player = player or ""
        self._id = secrets.token_hex(6)
        self._is_open = False
        self._is_playing = False

    def saw(self, view: View) -> None:
        self._is_playing = view.seat is not None and not view.table.outcome
        self._begin()

    def opened(self) -> None:
        self._is_open = True
        self._begin()

    def refused(self, code: str) -> None:
        if self._is_within_limit():
            self._note("refused", code)

    def answered_after(self, seconds: float) -> None:
        if (
            1000 * seconds >= SHORTEST_DELAY_MS
            and self._is_within_limit("delays")
            and self._recorder.delays.take()
        ):
            self._note("delayed", delay_ms=round(1000 * seconds))

    def end(self, kind: SocketEventKind) -> None:
        """Only the first end is noted."""
        self._note(kind)
        self._is_open = False
        self._recorder.open_sockets.discard(self)

    def _begin(self) -> None:
        is_new = self not in self._recorder.open_sockets
        if is_new and self._is_open and self._is_playing and self._is_within_limit():
            self._recorder.open_sockets.add(self)
            self._note("connected")

    def _is_within_limit(self, of: str = "connections") -> bool:
        return self._recorder.limit.of(f"{of} {self._table} {self._player}").take()

    def _note(self, kind: SocketEventKind, code: str | None = None, delay_ms: int | None = None) -> None:
        if self in self._recorder.open_sockets:
            event = SocketEvent(self._table, self._player, self._id, wall_time(), kind, code, delay_ms)
            self._recorder.add(event)
