"""The bodies of the public HTTP API and the frames of its sockets. See docs/api.md."""

from typing import Annotated, Any

from msgspec import Meta, Raw, Struct

from kahvehane.table.events import Level, Outcome
from kahvehane.table.state import Table

MAX_FRAME_BYTES = 4096
MAX_NESTING = 8
MAX_NAME_LENGTH = 24

RequestId = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]+(?!\n)$", max_length=64)]
"""Chosen by the client, and sent again unchanged with a retry."""


class Player(Struct, frozen=True):
    id: str
    name: str


class Naming(Struct, frozen=True, forbid_unknown_fields=True):
    name: str


class Session(Struct, frozen=True):
    player: Player
    token: str


class OpenTable(Struct, frozen=True, forbid_unknown_fields=True):
    id: RequestId
    game: str
    options: dict[str, Any] = {}
    listed: bool = False
    against: Level | None = None
    """Play alone, against the computer."""


class Listing(Struct, frozen=True):
    table: str
    game: str
    options: dict[str, Any]
    host: Player
    free_seats: int


class OpenTables(Struct, frozen=True):
    tables: list[Listing]


class MyTable(Struct, frozen=True):
    table: str
    game: str
    options: dict[str, Any]
    opened_at: int
    against: Level | None
    players: list[str]
    seat: int
    begun: bool
    my_turn: bool
    outcome: Outcome | None


class MyTables(Struct, frozen=True):
    tables: list[MyTable]
    next_offset: int | None


class Frame(Struct, frozen=True, tag_field="type"):
    pass


class Send(Frame, frozen=True, tag="command"):
    id: RequestId
    command: Raw


class Sync(Frame, frozen=True, tag="sync"):
    """Asks for a whole view."""


class View(Frame, frozen=True, tag="view"):
    """The whole table as one seat, or a spectator, may see it."""

    version: int
    seat: int | None
    table: Table
    game: Raw


class Committed(Frame, frozen=True, tag="commit"):
    """The events of one commit that this socket may see. There may be none."""

    version: int
    time: int
    events: list[Raw]


class Time(Frame, frozen=True, tag="time"):
    """Play time. Also the sign of life: one comes at least every five seconds."""

    time: int
    running: bool
    stopped: int


class Accepted(Frame, frozen=True, tag="accepted"):
    """The command is in the log, at or before `version`."""

    id: str
    version: int


class Rejected(Frame, frozen=True, tag="refused"):
    id: str | None
    code: str
    detail: str


ClientFrame = Send | Sync
ServerFrame = View | Committed | Time | Accepted | Rejected
