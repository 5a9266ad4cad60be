"""The incoming half of a socket: each frame is answered, in order, by an acceptance or a refusal."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable

import structlog
from aiohttp import WSMessage, WSMsgType
from msgspec import json
from prometheus_client import Histogram

from kahvehane.api.frames import Accepted, ClientFrame, Rejected, Send
from kahvehane.contracts.http import RATE_LIMITED
from kahvehane.contracts.referee import CommandRequest, CommandResult, referee_of
from kahvehane.contracts.tables import NOT_SEATED
from kahvehane.messaging.bus import Unavailable
from kahvehane.messaging.refusals import DISK_FULL, MALFORMED, UNAVAILABLE
from kahvehane.refusal import Refusal, Refused
from kahvehane.telemetry.metrics import registry_of
from kahvehane.telemetry.slow_log import SLOW_LOG
from kahvehane.telemetry.stopwatch import Stopwatch
from kahvehane_gateway.http.arrival import stopwatch_from_arrival
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.middleware import REFUSALS
from kahvehane_gateway.http.parsing import parse
from kahvehane_gateway.sockets.command_batcher import CommandBatcher
from kahvehane_gateway.sockets.recorder import RecordedSocket
from kahvehane_gateway.sockets.sender import SocketSender

_ASK_AGAIN_AFTER = 0.1
_ENDS = (WSMsgType.CLOSE, WSMsgType.CLOSING, WSMsgType.CLOSED)
_frame = json.Decoder(ClientFrame).decode

MOVES = Histogram(
    "kahvehane_move_seconds",
    "From a command's arrival until its answer",
    ["game"],
    buckets=(0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5),
    registry=registry_of("gateway"),
)

log = structlog.get_logger()


class SocketReceiver:
    """Reads one socket's frames and answers them."""

    def __init__(
        self, context: RequestContext, sender: SocketSender, batcher: CommandBatcher, recorded: RecordedSocket
    ) -> None:
        self._recorded = recorded
        self._context = context
        self._batcher = batcher
        self._table = str(context.table)
        self._game = context.table.game
        self._referee = referee_of(context.table.game)
        self._moves = MOVES.labels(context.table.game)
        self._sender = sender
        self._limits = context.app.limits
        self._limit_key = context.visitor_id or f"a stranger's socket {secrets.token_hex(8)}"

    async def run(self, show_table: Callable[[], Awaitable[None]]) -> None:
        self._recorded.opened()
        self._sender.begin()
        showing = asyncio.create_task(self._keep_showing(show_table))
        try:
            while (message := await self._sender.socket.receive()).type not in _ENDS:
                if message.type is not WSMsgType.ERROR:
                    await self._answer(message)
                    await asyncio.sleep(0)  # a flood of frames must leave room for other sockets
            if message.type is WSMsgType.CLOSE:
                self._recorded.end("closed")
        finally:
            self._recorded.end("lost")
            showing.cancel()

    async def _keep_showing(self, show_table: Callable[[], Awaitable[None]]) -> None:
        while True:
            await self._sender.wants_view.wait()
            try:
                await show_table()
            except Unavailable:
                self._sender.resynchronise()
                await asyncio.sleep(_ASK_AGAIN_AFTER)
            except Refused:
                self._sender.drop()

    async def _answer(self, message: WSMessage) -> None:
        try:
            if message.type is not WSMsgType.TEXT:
                raise MALFORMED("frames are JSON text")
            frame = parse(_frame, message.data.encode())
        except Refused as refused:
            self._refuse(None, refused.refusal if self._may_waste_a_frame() else RATE_LIMITED().refusal)
            return
        if isinstance(frame, Send):
            await self._answer_command(frame)
        elif self._may_waste_a_frame():
            self._sender.resynchronise()
        else:
            self._refuse(None, RATE_LIMITED().refusal)

    async def _answer_command(self, frame: Send) -> None:
        """The limit is applied afterwards, to commands that changed nothing. So no legal move meets it."""
        self._sender.unanswered = frame.id
        try:
            if not (done := await self._result_unless_accepted(frame)):
                return
            if done.changed or not self._sender.unanswered or await self._may_waste_a_command():
                self._sender.answer(Accepted(frame.id, done.version))
            else:
                self._refuse(frame.id, RATE_LIMITED().refusal)
        except Refused as refused:
            is_told = refused.code == DISK_FULL.code or await self._may_waste_a_command()
            self._refuse(frame.id, refused.refusal if is_told else RATE_LIMITED().refusal)
        except Unavailable:
            self._refuse(frame.id, UNAVAILABLE().refusal)

    async def _result_unless_accepted(self, frame: Send) -> CommandResult | None:
        """None if the command's commit comes first, as it usually does. The referee then sends no answer."""
        try:
            async with asyncio.timeout(None) as waiting:
                self._sender.on_accepted = lambda: waiting.reschedule(0)
                return await self._send_to_referee(frame)
        except TimeoutError:
            return None
        finally:
            self._sender.on_accepted = None

    async def _send_to_referee(self, frame: Send) -> CommandResult:
        if not self._context.visitor:
            raise NOT_SEATED()
        player = self._context.visitor_id
        sender = self._sender
        hears_commits = sender.seat is not None  # a commit names its command by the seat
        request = CommandRequest(self._table, player, frame.id, frame.command, sender.version, hears_commits)
        stopwatch = stopwatch_from_arrival(self._context.request.transport)
        outcome = "accepted"
        try:
            async with self._batcher:
                app = self._context.app
                replicas = app.affinity.referees_for(self._game, self._table)
                return await self._referee.command.ask(app.bus, request, replicas=replicas)
        except Refused as refused:
            outcome = refused.code
            raise
        except Unavailable:
            outcome = UNAVAILABLE.code
            raise
        finally:
            self._note_time(stopwatch, outcome)

    def _note_time(self, stopwatch: Stopwatch, outcome: str) -> None:
        seconds = stopwatch.stop()
        self._moves.observe(seconds)
        self._context.app.figures.count_move(seconds)
        self._recorded.answered_after(seconds)
        SLOW_LOG.note("slow move", stopwatch, outcome=outcome)

    def _may_waste_a_frame(self) -> bool:
        return self._limits.wasted_frames.of(self._limit_key).take()

    async def _may_waste_a_command(self) -> bool:
        if self._may_waste_a_frame():
            return True
        await self._limits.slow_down(self._limit_key)
        return False

    def _refuse(self, key: str | None, refusal: Refusal) -> None:
        if key and not self._sender.unanswered:  # its commit has come, and brought the acceptance
            return
        self._sender.unanswered = None
        log.debug("refused", command=key, code=refusal.code)
        REFUSALS.labels(refusal.code).inc()
        if key:
            self._recorded.refused(refusal.code)
        self._sender.send_frame(Rejected(key, refusal.code, refusal.detail))
