"""What happened at a table, and when. A timeline names events, and shows nothing of what they hold."""

from typing import Literal

from msgspec import Struct

from kahvehane.contracts import Nothing
from kahvehane.messaging.calls import Call
from kahvehane.table.events import Outcome
from kahvehane.table.state import Phase
from kahvehane.table.timing import Timing

SocketEventKind = Literal["connected", "closed", "lost", "gateway_stopped", "refused"]


class TimelineEntry(Struct, frozen=True, omit_defaults=True):
    at: int
    """Wall time."""
    kind: Literal["command", "automatic", "outage"] | SocketEventKind
    """A commit is a person's `command`, or `automatic`: a deadline, the computer's move or a seating."""
    seat: int | None = None
    version: int | None = None
    time: int | None = None
    """Play time."""
    command: str | None = None
    """The id that the client gave it."""
    events: list[str] = []
    turn: int | None = None
    """The turn that was being played."""
    used_ms: int | None = None
    reserve_ms: int | None = None
    """These two are the clock of `seat`, if the commit ended its turn."""
    stopped_ms: int | None = None
    since: int | None = None
    """An outage lasted `stopped_ms`, somewhere between `since` and `at`."""
    code: str | None = None
    """Of a refusal."""


class Timeout(Struct, frozen=True):
    """A turn that ran out."""

    turn: int
    seat: int
    began_at: int
    ended_at: int
    allowed_ms: int
    stopped_ms: int
    connected_ms: int | None = None
    """For how much of it the player had a socket open. None if no connection of theirs is on record."""
    late_by_ms: int | None = None
    """How long after its end a command of the player was refused, if one was within a minute."""


class Timeline(Struct, frozen=True):
    table: str
    phase: Phase
    outcome: Outcome | None
    players: list[str]
    """By seat."""
    timing: Timing
    stopped_ms: int
    """How long outages held the table's clocks, in all."""
    timeouts: list[Timeout]
    entries: list[TimelineEntry]
    left_out: int = 0
    """How many of the earliest entries are missing."""


class SocketEvent(Struct, frozen=True, array_like=True):
    table: str
    player: str
    socket: str
    at: int
    kind: SocketEventKind
    code: str | None = None


class SocketReport(Struct, frozen=True):
    """It also tells that this gateway is still alive."""

    gateway: str
    events: list[SocketEvent]


REPORT_SOCKETS = Call("lobby.report_sockets", SocketReport, Nothing, callers=["gateway"])
SOCKET_EVENTS = Call("lobby.socket_events", str, list[SocketEvent], callers=["gateway"])
TIMELINE = Call("projections.timeline", str, Timeline, callers=["gateway"])
