"""Opening a table's socket: authenticate, fetch a view, check the limits, and then do the handshake."""

import socket as sockets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from aiohttp import web
from structlog.contextvars import bind_contextvars

from kahvehane.api.frames import View
from kahvehane.contracts import MAX_FRAME_BYTES
from kahvehane.messaging.bus import Unavailable
from kahvehane.messaging.refusals import MALFORMED
from kahvehane_gateway.http.context import APP_CONTEXT, RequestContext
from kahvehane_gateway.sockets.attendance import AttendanceReporter
from kahvehane_gateway.sockets.command_batcher import CommandBatcher
from kahvehane_gateway.sockets.presence import Playing
from kahvehane_gateway.sockets.receiver import SocketReceiver
from kahvehane_gateway.sockets.recorder import RecordedSocket, SocketRecorder
from kahvehane_gateway.sockets.registry import OpenSocket, SocketRegistry
from kahvehane_gateway.sockets.sender import SocketSender
from kahvehane_gateway.sockets.subscriptions import TableSubscriptions
from kahvehane_gateway.sockets.time_broadcast import TimeBroadcaster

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
        raise MALFORMED("this address takes a WebSocket")
    try:
        yield socket
    finally:
        # aiohttp's heartbeat ties the socket into a cycle, which would keep 15 KB until a full collection.
        request.protocol._data_received_cb = None


class TableSockets:
    """The handler of /api/tables/{table}/socket."""

    def __init__(
        self,
        subscriptions: TableSubscriptions,
        times: TimeBroadcaster,
        registry: SocketRegistry,
        recorder: SocketRecorder,
        attendance: AttendanceReporter,
    ) -> None:
        self._attendance = attendance
        self.recorder = recorder
        self._subscriptions = subscriptions
        self._times = times
        self._registry = registry
        self._batcher = CommandBatcher()

    async def open(self, request: web.Request) -> web.WebSocketResponse:
        if not request.app[APP_CONTEXT].bus.connection.is_connected:
            raise Unavailable("NATS is out of reach")  # at once, so that the client can try another gateway
        context = await RequestContext.identified(request)
        with new_socket(request) as socket:
            await self._serve(context, socket)
        return socket

    async def _serve(self, context: RequestContext, socket: web.WebSocketResponse) -> None:
        table = context.table
        transport = context.require_connection()
        bind_contextvars(table=str(table))
        # Left alone, the system would buffer megabytes for a client that has stopped reading.
        raw = transport.get_extra_info("socket")
        raw.setsockopt(sockets.SOL_SOCKET, sockets.SO_SNDBUF, _SEND_BUFFER_BYTES)
        sender = SocketSender(socket, transport)
        recorded = RecordedSocket(self.recorder, str(table), context.visitor_id)
        spectators = context.app.spectators

        async def fetch_view() -> View:
            view = await context.view()
            recorded.saw(view)
            return view

        async def show_table() -> None:
            await sender.show(fetch_view)
            spectators.note(str(table), sender, context.visitor, "spectators" in context.request.query)

        def seated_at() -> Playing | None:
            if sender.seat is None or sender.has_ended or table.kind == "correspondence":
                return None
            return Playing(None if sender.is_private else str(table))

        registered = self._registry.registered(OpenSocket(context, socket, seated_at=seated_at))
        attending = self._attendance.counting(sender, table, context.visitor_id)
        with registered, attending, self._times.sending_to(sender, table), ExitStack() as on_close:
            on_close.callback(spectators.forget, str(table), sender)
            async with self._subscriptions.subscribed(table, sender):
                # Before the handshake, so that a table which does not exist is a plain 404.
                await show_table()
                use = context.socket_use(str(table), sender.seat)
                with context.app.sockets.counted(use), suppress(ConnectionError):
                    await socket.prepare(context.request)
                    await SocketReceiver(context, sender, self._batcher, recorded).run(show_table)
