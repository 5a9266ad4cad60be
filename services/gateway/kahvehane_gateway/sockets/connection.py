"""The incoming half of a socket: each frame is answered, in order, by an acceptance or a refusal."""

import asyncio
import socket as sockets
import time
from contextlib import suppress

import structlog
from aiohttp import WSMessage, WSMsgType, web
from msgspec import json
from prometheus_client import Histogram
from structlog.contextvars import bind_contextvars

from kahvehane.api import MAX_FRAME_BYTES
from kahvehane.api.frames import Accepted, ClientFrame, Rejected, Send
from kahvehane.bus import Unavailable
from kahvehane.calls import DISK_FULL
from kahvehane.messages.referee import Order, referee_of
from kahvehane.refusal import Refusal, Refused
from kahvehane_gateway.allowance import Allowance
from kahvehane_gateway.guards import REFUSALS, UNAVAILABLE
from kahvehane_gateway.parsing import parse
from kahvehane_gateway.sockets.convoy import Convoy
from kahvehane_gateway.sockets.doorman import Caller, Doorman
from kahvehane_gateway.sockets.listener import Listener
from kahvehane_gateway.sockets.rooms import Rooms
from kahvehane_gateway.visit import Visit

PING_EVERY = 20
# A frame a little over the limit is refused with its cause. One far over is not even read.
CLOSE_ABOVE_BYTES = 16 * MAX_FRAME_BYTES
_ENTERING_AT_ONCE = 200
_SEND_BUFFER_BYTES = 64 * 1024
_frame = json.Decoder(ClientFrame).decode

MOVES = Histogram(
    "kahvehane_move_seconds",
    "From a command's arrival until its answer",
    ["game"],
    buckets=(0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5),
)

log = structlog.get_logger()


def new_socket(request: web.Request) -> web.WebSocketResponse:
    socket = web.WebSocketResponse(
        heartbeat=PING_EVERY, max_msg_size=CLOSE_ABOVE_BYTES, compress=False, timeout=1
    )
    if not socket.can_prepare(request):
        raise Refused("malformed", "this address takes a WebSocket")
    return socket


class TableSockets:
    def __init__(self, rooms: Rooms, doorman: Doorman) -> None:
        self._rooms = rooms
        self._doorman = doorman
        self._convoy = Convoy()
        # When thousands come back at once, they wait here, and not in the queues that moves pass through.
        self._door, self._views = asyncio.Semaphore(_ENTERING_AT_ONCE), asyncio.Semaphore(_ENTERING_AT_ONCE)

    async def open(self, request: web.Request) -> web.WebSocketResponse:
        async with self._door:
            visit = await Visit.identified(request)
        table, socket = visit.table, new_socket(request)
        bind_contextvars(table=str(table))
        if not request.transport:
            raise Unavailable("the client has gone")
        # Left alone, the system would buffer megabytes for a client that has stopped reading.
        raw = request.transport.get_extra_info("socket")
        raw.setsockopt(sockets.SOL_SOCKET, sockets.SO_SNDBUF, _SEND_BUFFER_BYTES)
        listener = Listener(socket, request.transport)
        with self._doorman.admitted(Caller(visit, socket)):
            async with self._rooms.entered(table, listener):
                # Before the handshake, so that a table which does not exist is a plain 404.
                listener.wants_view.clear()
                async with self._views:
                    listener.show(await visit.view())
                with suppress(ConnectionError):
                    await socket.prepare(request)
                    await _Connection(visit, listener, self._convoy).run()
        return socket


class _Connection:
    def __init__(self, visit: Visit, listener: Listener, convoy: Convoy) -> None:
        self._visit = visit
        self._convoy = convoy
        self._table = str(visit.table)
        self._referee = referee_of(visit.table.game)
        self._moves = MOVES.labels(visit.table.game)
        self._listener = listener
        self._allowance = visit.house.allowances.of(visit.me.id) if visit.visitor else Allowance()

    async def run(self) -> None:
        self._listener.begin()
        showing = asyncio.create_task(self._keep_showing())
        try:
            async for message in self._listener.socket:
                if message.type is not WSMsgType.ERROR:
                    await self._answer(message)
                    await asyncio.sleep(0)  # a flood of frames must leave room for other sockets
        finally:
            showing.cancel()

    async def _keep_showing(self) -> None:
        while True:
            await self._listener.wants_view.wait()
            self._listener.wants_view.clear()
            try:
                self._listener.show(await self._visit.view())
            except Unavailable:
                self._listener.resynchronise()
            except Refused:
                self._listener.drop()

    async def _answer(self, message: WSMessage) -> None:
        key = None
        try:
            if message.type is not WSMsgType.TEXT:
                raise Refused("malformed", "frames are JSON text")
            frame = parse(_frame, message.data.encode())
            key = frame.id if isinstance(frame, Send) else None
            self._allowance.require()
            if isinstance(frame, Send):
                await self._order(frame)
            else:
                self._allowance.spend()
                self._listener.resynchronise()
        except Refused as refused:
            self._refuse(key, self._charged(refused))
        except Unavailable:
            self._refuse(key, UNAVAILABLE)

    async def _order(self, frame: Send) -> None:
        order = Order(self._table, self._visit.visitor_id, frame.id, frame.command)
        began = time.perf_counter()
        try:
            async with self._convoy:
                done = await self._referee.order.ask(self._visit.house.bus, order)
        finally:
            self._moves.observe(time.perf_counter() - began)
        if not done.changed:
            self._allowance.spend()
        self._listener.say(Accepted(frame.id, done.version))

    def _charged(self, refused: Refused) -> Refusal:
        if refused.code == DISK_FULL.code:
            return DISK_FULL
        try:
            self._allowance.require()
        except Refused as limited:
            return limited.refusal
        self._allowance.spend()
        return refused.refusal

    def _refuse(self, key: str | None, refusal: Refusal) -> None:
        log.debug("refused", command=key, code=refusal.code)
        REFUSALS.labels(refusal.code).inc()
        self._listener.say(Rejected(key, refusal.code, refusal.detail))
