"""How a socket comes to a table: it is recognised, shown the table, and only then shaken hands with."""

import socket as sockets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from aiohttp import web
from structlog.contextvars import bind_contextvars

from kahvehane.api import MAX_FRAME_BYTES
from kahvehane.refusal import Refused
from kahvehane_gateway.sockets.chimes import Chimes
from kahvehane_gateway.sockets.connection import Connection
from kahvehane_gateway.sockets.convoy import Convoy
from kahvehane_gateway.sockets.doorman import Caller, Doorman
from kahvehane_gateway.sockets.listener import Listener
from kahvehane_gateway.sockets.rooms import Rooms
from kahvehane_gateway.visit import Visit

PING_EVERY = 20
# A frame a little over the limit is refused with its cause. One far over is not even read.
CLOSE_ABOVE_BYTES = 16 * MAX_FRAME_BYTES
_SEND_BUFFER_BYTES = 64 * 1024


@contextmanager
def new_socket(request: web.Request) -> Iterator[web.WebSocketResponse]:
    socket = web.WebSocketResponse(
        heartbeat=PING_EVERY, max_msg_size=CLOSE_ABOVE_BYTES, compress=False, timeout=1
    )
    if not socket.can_prepare(request):
        raise Refused("malformed", "this address takes a WebSocket")
    try:
        yield socket
    finally:
        # aiohttp's heartbeat ties the socket into a cycle, which would keep 15 KB until a full collection.
        request.protocol._data_received_cb = None


class TableSockets:
    def __init__(self, rooms: Rooms, chimes: Chimes, doorman: Doorman) -> None:
        self._rooms, self._chimes, self._doorman = rooms, chimes, doorman
        self._convoy = Convoy()

    async def open(self, request: web.Request) -> web.WebSocketResponse:
        visit = await Visit.identified(request)
        with new_socket(request) as socket:
            await self._attend(visit, socket)
        return socket

    async def _attend(self, visit: Visit, socket: web.WebSocketResponse) -> None:
        table = visit.table
        transport = visit.require_connection()
        bind_contextvars(table=str(table))
        # Left alone, the system would buffer megabytes for a client that has stopped reading.
        raw = transport.get_extra_info("socket")
        raw.setsockopt(sockets.SOL_SOCKET, sockets.SO_SNDBUF, _SEND_BUFFER_BYTES)
        listener = Listener(socket, transport)

        async def show_table() -> None:
            await listener.show(visit.view)

        with self._doorman.admitted(Caller(visit, socket)), self._chimes.heard_by(listener, table):
            async with self._rooms.entered(table, listener):
                # Before the handshake, so that a table which does not exist is a plain 404.
                await show_table()
                use = visit.socket_use(str(table), listener.seat)
                with visit.house.sockets.counted(use), suppress(ConnectionError):
                    await socket.prepare(visit.request)
                    await Connection(visit, listener, self._convoy).run(show_table)
