"""The outgoing half of a socket. Sending never waits, so one slow reader holds up nobody else."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from functools import cached_property
from struct import pack

from aiohttp import web
from msgspec import json
from prometheus_client import Counter

from kahvehane.api.frames import Accepted, Committed, ServerFrame, View
from kahvehane.log.commit import Commit, tag_of, tagged
from kahvehane.log.snapshot import read_table
from kahvehane.table.placings import placings_at
from kahvehane.table.state import Table
from kahvehane.telemetry.metrics import registry_of

MAX_UNSENT_BYTES = 128 * 1024
_MAX_HELD_COMMITS = 256

DROPPED = Counter(
    "kahvehane_sockets_dropped_total", "Sockets dropped for not reading", registry=registry_of("gateway")
)


def framed(frame: ServerFrame) -> bytes:
    """As it goes on the wire (RFC 6455). aiohttp would frame it again for each socket, in a task for each."""
    text = json.encode(frame)
    if len(text) < 126:
        return pack("!BB", 0x81, len(text)) + text
    return (
        pack("!BBH", 0x81, 126, len(text)) if len(text) < 2**16 else pack("!BBQ", 0x81, 127, len(text))
    ) + text


def _table_if_seated_or_ended(commit: Commit) -> Table | None:
    """Only a checkpoint can do either, so an ordinary turn is not decoded."""
    if commit.is_delta or not tagged(commit, ["seated", "ended"]):
        return None
    return read_table(commit)


class EncodedCommit:
    """One commit, encoded once for each seat that listens, and once for all spectators."""

    def __init__(self, commit: Commit) -> None:
        self.version = commit.version
        self.reseats = commit.reseats
        self.cause = commit.cause
        self._commit = commit
        self._public = {each.to for each in commit.events} == {"all"}
        self.table = _table_if_seated_or_ended(commit)
        self._placings = placings_at(self.table) if self.table and self.table.outcome else []
        self._frames: dict[int | None, bytes] = {}

    def frame_for(self, seat: int | None) -> bytes:
        audience = None if self._public else seat
        if audience not in self._frames:
            seen = [each.event for each in self._commit.events if each.to in ("all", audience)]
            self._frames[audience] = framed(Committed(self.version, self._commit.time, seen, self._placings))
        return self._frames[audience]

    def frame_for_private_spectator(self) -> bytes:
        """A private table's rematch is private too, so the offer, which holds its id, is left out."""
        if self._offers_rematch:
            return framed(Committed(self.version, self._commit.time, []))
        return self.frame_for(None)

    @cached_property
    def _offers_rematch(self) -> bool:
        return any(tag_of(each.event) == "rematch_offered" for each in self._commit.events)


class SocketSender:
    """Writes one socket's frames, with its commits in order."""

    def __init__(self, socket: web.WebSocketResponse, transport: asyncio.Transport) -> None:
        self.socket = socket
        self.wants_view = asyncio.Event()
        self._transport = transport
        self._before_handshake: list[bytes] | None = []
        self.seat: int | None = None
        self.is_private = True
        """The table is not listed."""
        self.players: tuple[str, ...] = ()
        """Who sits at the table."""
        self.has_ended = False
        self.unanswered: str | None = None
        """The id of the command that is with a referee."""
        self.on_accepted: Callable[[], None] | None = None
        """Called if that command is accepted by its commit."""
        self.version = 0
        """Of the last view or commit that was sent."""
        self._held: deque[EncodedCommit] | None = None
        """Commits that came while a view was being fetched, which may be older or newer than they are."""
        self.resynchronise()

    def resynchronise(self) -> None:
        if self._held is None:
            self._held = deque(maxlen=_MAX_HELD_COMMITS)
        self.wants_view.set()

    async def show(self, fetch: Callable[[], Awaitable[View]]) -> None:
        self.resynchronise()
        self.wants_view.clear()
        view = await fetch()
        held = self._held or ()
        self._held = None
        if view.version >= self.version:
            self.seat = view.seat
            self.is_private = not view.table.setup.listed
            self.version = view.version
            self._note(view.table)
            self.send_frame(view)
        for commit in held:
            self.hear(commit)

    def hear(self, commit: EncodedCommit) -> None:
        if frames := self._frame_if_next(commit) + self._acceptance_in(commit):
            self.send(frames)

    def answer(self, accepted: Accepted) -> None:
        if self.unanswered:
            self.unanswered = None
            self.send_frame(accepted)

    def _frame_if_next(self, commit: EncodedCommit) -> bytes:
        if self._held is not None:
            self._held.append(commit)
        elif commit.version == self.version + 1 and not commit.reseats:
            self.version = commit.version
            if commit.table:
                self._note(commit.table)
            if self.seat is None and self.is_private:
                return commit.frame_for_private_spectator()
            return commit.frame_for(self.seat)
        elif commit.version > self.version:
            self.resynchronise()
        return b""

    def _note(self, table: Table) -> None:
        self.players = tuple(seat.player for seat in table.seats)
        self.has_ended = table.outcome is not None

    def _acceptance_in(self, commit: EncodedCommit) -> bytes:
        """A commit is repeated only once it is stored, so it proves as much as a referee's answer would."""
        cause = commit.cause
        if not cause or (cause.seat, cause.id) != (self.seat, self.unanswered):
            return b""
        self.unanswered = None
        if self.on_accepted:
            self.on_accepted()
        return framed(Accepted(cause.id, commit.version))

    def catch_up_to(self, version: int) -> None:
        if version > self.version:
            self.resynchronise()

    def send_frame(self, frame: ServerFrame) -> None:
        self.send(framed(frame))

    def send(self, frame: bytes) -> None:
        if self._before_handshake is not None:
            self._before_handshake.append(frame)
        elif not (self.socket.closed or self._transport.is_closing()):
            self._transport.write(frame)
            if self._transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
                DROPPED.inc()
                self.drop()

    def begin(self) -> None:
        """The handshake is done."""
        waiting = self._before_handshake or []
        self._before_handshake = None
        self.send(b"".join(waiting))

    def drop(self) -> None:
        self._transport.abort()  # a polite close would queue behind all that it has not read
