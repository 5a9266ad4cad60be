"""A table followed over its socket, which reconnects, resends and resynchronises as the browser does."""

import asyncio
import random
import secrets
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from typing import Any, Generic, TypeVar

import aiohttp
from msgspec import Raw, json

from kahvehane.api.frames import (
    Accepted,
    Committed,
    PlayerChanged,
    Rejected,
    Said,
    Send,
    ServerFrame,
    Spectators,
    Sync,
    Time,
    View,
)
from kahvehane.client.decoding import UnknownType, decode
from kahvehane.refusal import Refused
from kahvehane.table.commands import Command, Contribute, Ready
from kahvehane.table.events import Lifecycle, Seated, is_lifecycle
from kahvehane.table.game import Game
from kahvehane.table.state import Table, Turn, evolve

V = TypeVar("V")
RETRY_AFTER = 0.25
_LONGEST_PAUSE = 1.0
_PASSING = ("unavailable", "disk_full", "rate_limited")


async def redialling(
    dial: Callable[[], Awaitable[aiohttp.ClientWebSocketResponse]], patience: float
) -> AsyncGenerator[aiohttp.ClientWebSocketResponse]:
    """A new socket each time that the last has ended. Raises `ConnectionError` after `patience` seconds."""
    give_up = time.monotonic() + patience
    pause = RETRY_AFTER
    while time.monotonic() < give_up:
        try:
            socket = await dial()
        except (aiohttp.ClientError, TimeoutError) as error:
            if isinstance(error, aiohttp.WSServerHandshakeError) and error.status < 500:
                code = dict(error.headers or ()).get("Kahvehane-Refusal", "malformed")
                raise Refused(code, "the server would not open the socket") from None
        else:
            yield socket
            give_up = time.monotonic() + patience
            pause = RETRY_AFTER
        await asyncio.sleep(pause * random.uniform(0.5, 1.5))  # so that a crowd spreads out
        pause = min(2 * pause, _LONGEST_PAUSE)
    raise ConnectionError("the socket would not open")


class LiveTable(Generic[V]):
    """`table`, `game`, `seat` and `version` always show the latest that the server has said."""

    table: Table
    game: V
    seat: int | None

    def __init__(
        self,
        dial: Callable[[], Awaitable[aiohttp.ClientWebSocketResponse]],
        rules: Game[Any, V, Any, Any],
        patience: float,
    ) -> None:
        self.version = 0
        self.time: Time | None = None
        self._dial = dial
        self._rules = rules
        self._event_type = Lifecycle | rules.event_type
        self._patience = patience
        self._socket: aiohttp.ClientWebSocketResponse | None = None
        self._unanswered: dict[str, bytes] = {}
        self._answers: dict[str, Accepted | Rejected] = {}
        self._news = asyncio.Event()
        self._syncing = False
        self._failure: BaseException | None = None

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait until `condition` holds. It is tried again after each frame."""
        while not condition():
            if self._failure:
                raise self._failure
            await self._news.wait()

    async def my_turn(self) -> Turn | None:
        """Wait for this seat's turn, saying "ready" between rounds. Returns None when the table has ended."""
        while True:
            await self.until(lambda: self.table.outcome or self._to_move() or self._keeps_others_waiting())
            if self.table.outcome or self._to_move():
                return self.table.turn
            with suppress(Refused):  # the rest ran out first
                await self.send(Ready(self.table.round))

    async def send(self, command: Command) -> None:
        """Return once the command is in the log and its effect shows here, or raise `Refused`."""
        key = secrets.token_urlsafe(9)
        frame = self._unanswered[key] = json.encode(Send(key, Raw(json.encode(command))))
        give_up = time.monotonic() + self._patience
        try:
            while True:
                await self._write(frame)
                await self.until(lambda: key in self._answers)
                answer = self._answers.pop(key)
                if isinstance(answer, Accepted):
                    break
                if answer.code not in _PASSING or time.monotonic() >= give_up:
                    raise Refused(answer.code, answer.detail)
                await asyncio.sleep(RETRY_AFTER)
        finally:
            del self._unanswered[key]
        await self.until(lambda: self.version >= answer.version)

    @asynccontextmanager
    async def following(self, contribute: bool) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(self._stay_connected())]
        tasks[0].add_done_callback(self._gave_up)
        try:
            await self.until(lambda: self.version)
            if contribute:
                tasks.append(asyncio.create_task(self._contribute()))
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _to_move(self) -> bool:
        return self.table.turn is not None and self.table.turn.seat == self.seat

    def _keeps_others_waiting(self) -> bool:
        return self.table.phase == "resting" and self.seat is not None and self.seat not in self.table.ready

    def _may_contribute(self) -> bool:
        return self.table.phase != "waiting" or (self.table.setup.correspondence and self.seat is not None)

    async def _contribute(self) -> None:
        await self.until(lambda: self._may_contribute() and not self._syncing)
        if self.seat is not None and self.table.seats[self.seat].contribution is None:
            await self.send(Contribute(secrets.token_hex(32)))

    async def _stay_connected(self) -> None:
        async with aclosing(redialling(self._dial, self._patience)) as sockets:
            async for socket in sockets:
                self._socket = socket
                with suppress(TimeoutError):
                    async with socket:
                        await self._listen(socket)

    async def _listen(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._syncing = True  # a view comes first
        for unanswered in list(self._unanswered.values()):
            await self._write(unanswered)
        while (message := await socket.receive()).type is aiohttp.WSMsgType.TEXT:
            try:
                frame = decode(message.data, ServerFrame)  # type: ignore[arg-type,var-annotated]
            except UnknownType:
                continue
            if self._take(frame) and not self._syncing:
                self._syncing = True
                await self._write(json.encode(Sync()))
            self._announce()

    def _take(self, frame: ServerFrame) -> bool:
        """Returns whether a whole view is needed."""
        match frame:
            case View():
                self._syncing = False
                if frame.version >= self.version:
                    self.game = decode(frame.game, self._rules.view_type)
                    self.version = frame.version
                    self.seat = frame.seat
                    self.table = frame.table
            case Committed():
                if frame.version == self.version + 1:
                    return self._apply(frame)
                return frame.version > self.version
            case Time():
                self.time = frame
            case Said() | PlayerChanged() | Spectators():
                pass
            case Accepted() | Rejected():
                if frame.id is None:  # a sync was refused: a new socket brings a view
                    raise TimeoutError
                if frame.id in self._unanswered:
                    self._answers[frame.id] = frame
                return frame.version > self.version if isinstance(frame, Accepted) else frame.code == "stale"
        return False

    def _apply(self, commit: Committed) -> bool:
        try:
            events = [decode(each, self._event_type) for each in commit.events]
        except UnknownType:  # only the server knows what it changed
            return True
        for event in events:
            if is_lifecycle(event):
                self.table = evolve(self.table, event)
            else:
                self.game = self._rules.follow(self.game, event)
        self.version = commit.version
        return self.seat is None and any(isinstance(event, Seated) for event in events)  # it may be us

    async def _write(self, frame: bytes) -> None:
        if self._socket and not self._socket.closed:
            with suppress(ConnectionError):  # it is sent again on the next socket
                await self._socket.send_frame(frame, aiohttp.WSMsgType.TEXT)

    def _announce(self) -> None:
        self._news.set()
        self._news.clear()

    def _gave_up(self, task: asyncio.Task[None]) -> None:
        self._failure = ConnectionError("the table was closed") if task.cancelled() else task.exception()
        self._announce()
