"""Finding a table."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from kahvehane.api import RequestId
from kahvehane.api.players import Player
from kahvehane.table.events import Level, Outcome
from kahvehane.table.placings import Placing, Verdict


class OpenTable(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    id: RequestId
    game: str
    options: dict[str, Any] = {}
    listed: bool = False
    against: Level | None = None
    """Play alone, against the computer."""
    friendly: bool = False
    challenge: str | None = None
    """The name of a registered player, for whom a seat is kept."""
    invite: Annotated[tuple[str, ...], Meta(max_length=3)] = ()
    """The same for several players. The computer takes the seats that are left."""
    club: str | None = None
    """Only the members of this club may sit down, and it is listed on the club's page."""


class Place(Struct, frozen=True, forbid_unknown_fields=True):
    place: int


class Seek(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    id: RequestId
    game: str
    options: dict[str, Any] = {}
    with_bots: bool = False
    """A bot account will do as an opponent."""


class Seeking(Struct, frozen=True):
    table: str | None
    nobody_came: bool = False
    """It has been long enough to offer the computer."""


class Listing(Struct, frozen=True):
    table: str
    game: str
    options: dict[str, Any]
    host: Player
    free_seats: int
    friendly: bool


class OpenTables(Struct, frozen=True):
    tables: list[Listing]


class InPlay(Struct, frozen=True):
    table: str
    game: str
    options: dict[str, Any]
    players: list[str]


class TablesInPlay(Struct, frozen=True):
    tables: list[InPlay]


class Placings(Struct, frozen=True):
    placings: list[Placing]
    """By seat. Unlike the outcome's ranks, they put whoever has left last."""


class MyTable(Struct, frozen=True):
    table: str
    game: str
    options: dict[str, Any]
    opened_at: int
    against: Level | None
    players: list[str]
    seat: int | None
    """None while it is only kept for me."""
    begun: bool
    my_turn: bool
    """It waits for me to answer its invitation, to contribute, or to move."""
    deadline: int | None
    """In play time."""
    outcome: Outcome | None
    verdict: Verdict | None
    challenged: list[str]
    """Those who were challenged to it, and have not sat down."""
    tournament: str | None = None
    annulled: bool = False


class MyTables(Struct, frozen=True):
    tables: list[MyTable]
    next_offset: int | None
