"""Tells the clock service which players depend on this gateway, so that their clocks stop if it hangs."""

from collections import defaultdict, deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from zlib import crc32

from nats.aio.msg import Msg

from kahvehane.contracts import Nothing
from kahvehane.contracts.health import PROBE, Attendance
from kahvehane.runtime.answering import answer
from kahvehane.runtime.service import Service
from kahvehane.table.ids import TableId
from kahvehane_gateway.sockets.sender import SocketSender

_REMEMBERED_PROBES = 16  # enough to hold one from each replica of the clock service


class AttendanceReporter:
    """Answers the clock service's probes."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._sockets: dict[SocketSender, tuple[str, int]] = {}
        self._probes: deque[Msg] = deque(maxlen=_REMEMBERED_PROBES)

    @contextmanager
    def counting(self, sender: SocketSender, table: TableId, player: str | None) -> Iterator[None]:
        if table.kind != "correspondence":
            self._sockets[sender] = (table.clock, crc32(f"{table} {player}".encode()))
        try:
            yield
        finally:
            self._sockets.pop(sender, None)

    @asynccontextmanager
    async def answering(self) -> AsyncIterator[None]:
        """A gateway that is stopped sends its players to the others, so its last answer names nobody."""
        bus = self._service.bus

        async def on_probe(probe: Msg) -> None:
            self._probes.append(probe)
            await answer(PROBE, bus, probe, self._attendance)

        subscription = await bus.connection.subscribe(PROBE.subject, cb=on_probe)
        yield
        await subscription.unsubscribe()
        for probe in self._probes:
            await answer(PROBE, bus, probe, self._nobody)

    async def _attendance(self, _call: Nothing) -> Attendance:
        seats: defaultdict[str, set[int]] = defaultdict(set)
        for sender, (clock, seat) in self._sockets.items():
            if sender.seat is not None:
                seats[clock].add(seat)
        return Attendance(self._service.replica, seats)

    async def _nobody(self, _call: Nothing) -> Attendance:
        return Attendance(self._service.replica)
