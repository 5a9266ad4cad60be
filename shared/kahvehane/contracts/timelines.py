"""What happened at a table, and when. A timeline names events, and shows nothing of what they hold."""

from typing import Literal

from msgspec import Struct

from kahvehane.contracts import Nothing
from kahvehane.messaging.calls import Call
from kahvehane.table.events import Outcome
from kahvehane.table.state import Phase
from kahvehane.table.timing import Timing

ConnectionKind = Literal["connected", "closed", "lost", "gateway_stopped", "refused"]
SocketEventKind = ConnectionKind | Literal["delayed"]
SOCKET_ENDS = ("closed", "lost", "gateway_stopped")
SHORTEST_DELAY_MS = 100
"""A command that is answered sooner is not noted as delayed."""


class TimelineEntry(Struct, frozen=True, omit_defaults=True):
    at: int
    """Wall time."""
    kind: Literal["command", "automatic", "outage"] | ConnectionKind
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
    delay_ms: int | None = None
    """From the command's arrival at the gateway until its answer, if that took 100 ms or more."""


class TimeSpent(Struct, frozen=True):
    """A stretch of wall time, in parts that add up to it."""

    thinking_ms: int = 0
    """A person was to move. The way to and from their device is a part of it."""
    computer_ms: int = 0
    """The computer was to move. Its pause is a part of it."""
    waiting_ms: int = 0
    """For players to come, between games, or while a roll that cannot be played is shown."""
    server_ms: int = 0
    """The server's delay: a command waited for its answer, or a deadline to be acted on."""
    stopped_ms: int = 0
    """An outage held the clocks."""


class Step(Struct, frozen=True, omit_defaults=True):
    """A turn, or the time between two. A table's steps follow each other from its opening to its end."""

    since: int
    until: int
    spent: TimeSpent
    seat: int | None = None
    """Whose turn it was."""
    version: int | None = None
    """Of the commit that ended it. None while it lasts."""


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
    steps: list[Step] = []
    spent: TimeSpent = TimeSpent()
    """Over all steps."""


class SocketEvent(Struct, frozen=True, array_like=True):
    table: str
    player: str
    socket: str
    at: int
    kind: SocketEventKind
    code: str | None = None
    delay_ms: int | None = None


class SocketReport(Struct, frozen=True):
    """It also tells that this gateway is still alive."""

    gateway: str
    events: list[SocketEvent]


REPORT_SOCKETS = Call("lobby.report_sockets", SocketReport, Nothing, callers=["gateway"])
SOCKET_EVENTS = Call("lobby.socket_events", str, list[SocketEvent], callers=["gateway"])
TIMELINE = Call("projections.timeline", str, Timeline, callers=["gateway"])
