"""The incoming half of a socket: each frame is answered, in order, by an acceptance or a refusal."""

import asyncio
import time
from collections.abc import Awaitable, Callable

import structlog
from aiohttp import WSMessage, WSMsgType
from msgspec import json
from prometheus_client import Histogram

from kahvehane.api.frames import Accepted, ClientFrame, Rejected, Send
from kahvehane.bus import Unavailable
from kahvehane.calls import DISK_FULL
from kahvehane.messages.referee import Order, referee_of
from kahvehane.refusal import Refusal, Refused
from kahvehane_gateway.allowance import Allowance
from kahvehane_gateway.guards import REFUSALS, UNAVAILABLE
from kahvehane_gateway.parsing import parse
from kahvehane_gateway.sockets.convoy import Convoy
from kahvehane_gateway.sockets.listener import Listener
from kahvehane_gateway.visit import Visit

_ASK_AGAIN_AFTER = 0.1
_frame = json.Decoder(ClientFrame).decode

MOVES = Histogram(
    "kahvehane_move_seconds",
    "From a command's arrival until its answer",
    ["game"],
    buckets=(0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5),
)

log = structlog.get_logger()


class Connection:
    def __init__(self, visit: Visit, listener: Listener, convoy: Convoy) -> None:
        self._visit = visit
        self._convoy = convoy
        self._table = str(visit.table)
        self._referee = referee_of(visit.table.game)
        self._moves = MOVES.labels(visit.table.game)
        self._listener = listener
        self._allowance = visit.house.allowances.of(visit.me.id) if visit.visitor else Allowance()

    async def run(self, show_table: Callable[[], Awaitable[None]]) -> None:
        self._listener.begin()
        showing = asyncio.create_task(self._keep_showing(show_table))
        try:
            async for message in self._listener.socket:
                if message.type is not WSMsgType.ERROR:
                    await self._answer(message)
                    await asyncio.sleep(0)  # a flood of frames must leave room for other sockets
        finally:
            showing.cancel()

    async def _keep_showing(self, show_table: Callable[[], Awaitable[None]]) -> None:
        while True:
            await self._listener.wants_view.wait()
            try:
                await show_table()
            except Unavailable:
                self._listener.resynchronise()
                await asyncio.sleep(_ASK_AGAIN_AFTER)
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
