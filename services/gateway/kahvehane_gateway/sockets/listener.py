"""The outgoing half of a socket. Sending never waits, so one slow reader holds up nobody else."""

import asyncio
from collections import deque
from contextlib import suppress

from aiohttp import WSMsgType, web
from msgspec import json
from prometheus_client import Counter

from kahvehane.api.frames import Committed, ServerFrame, View
from kahvehane.log.commit import Commit

MAX_UNSENT_FRAMES = 256

DROPPED = Counter("kahvehane_sockets_dropped_total", "Sockets dropped for not reading")


class Audiences:
    """One commit, encoded once for each seat that listens, and once for all spectators."""

    def __init__(self, commit: Commit) -> None:
        self.version = commit.version
        self._commit = commit
        self._public = all(each.to == "all" for each in commit.events)
        self._frames: dict[int | None, bytes] = {}

    def frame_for(self, seat: int | None) -> bytes:
        audience = None if self._public else seat
        if audience not in self._frames:
            seen = [each.event for each in self._commit.events if each.to in ("all", audience)]
            self._frames[audience] = json.encode(Committed(self.version, self._commit.time, seen))
        return self._frames[audience]


class Listener:
    def __init__(self, socket: web.WebSocketResponse, transport: asyncio.Transport) -> None:
        self.socket = socket
        self.wants_view = asyncio.Event()
        self._transport = transport
        self._unsent: deque[bytes] = deque()
        self._has_unsent = asyncio.Event()
        self._seat: int | None = None
        self._version = 0
        self._held: deque[Audiences] | None = None
        """Commits that came while a view was being fetched, which may be older or newer than they are."""
        self.resynchronise()

    def resynchronise(self) -> None:
        if self._held is None:
            self._held = deque(maxlen=MAX_UNSENT_FRAMES)
        self.wants_view.set()

    def show(self, view: View) -> None:
        held, self._held = self._held or (), None
        if view.version >= self._version:
            self._seat, self._version = view.seat, view.version
            self.say(view)
        for commit in held:
            self.hear(commit)

    def hear(self, commit: Audiences) -> None:
        if self._held is not None:
            self._held.append(commit)
        elif commit.version == self._version + 1:
            self._version = commit.version
            self.send(commit.frame_for(self._seat))
        elif commit.version > self._version:
            self.resynchronise()

    def know_of(self, version: int) -> None:
        if version > self._version:
            self.resynchronise()

    def say(self, frame: ServerFrame) -> None:
        self.send(json.encode(frame))

    def send(self, frame: bytes) -> None:
        if len(self._unsent) < MAX_UNSENT_FRAMES:
            self._unsent.append(frame)
            self._has_unsent.set()
        elif not self._transport.is_closing():
            DROPPED.inc()
            self.drop()

    def drop(self) -> None:
        self._transport.abort()  # a polite close would queue behind all that it has not read

    async def keep_writing(self) -> None:
        with suppress(ConnectionError):
            while True:
                await self._has_unsent.wait()
                self._has_unsent.clear()
                while self._unsent:
                    await self.socket.send_frame(self._unsent.popleft(), WSMsgType.TEXT)
