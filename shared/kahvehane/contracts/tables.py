"""Opening, finding and joining a table."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from kahvehane.api.frames import View
from kahvehane.contracts import Nothing, PlayerRequest, RequestId
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.inbox import NoticeKind
from kahvehane.contracts.referee import SeatRequest
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind
from kahvehane.table.events import Level
from kahvehane.table.placings import Placing


class OpenTable(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A table to open. `against` gives the other seats to the computer, whose ids are `computer-1` and so on.

    `challenge` keeps a seat for one registered name. `invite` does so for several, and the computer takes
    the seats that are left. With `club`, only its members may sit down, and the club's page lists the table.
    """

    id: RequestId
    game: str
    options: dict[str, Any] = {}
    listed: bool = False
    against: Level | None = None
    friendly: bool = False
    challenge: str | None = None
    invite: Annotated[tuple[str, ...], Meta(max_length=3)] = ()
    club: str | None = None


class Place(Struct, frozen=True, forbid_unknown_fields=True):
    place: int


class Seek(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    id: RequestId
    game: str
    options: dict[str, Any] = {}
    with_bots: bool = False
    """A bot account will do as an opponent."""
    meanwhile: str | None = None
    """Your table against the computer, at which you wait. This search then ends only with people."""


class ShownSeek(Struct, frozen=True):
    """Somebody who is waiting to be paired, and has been for `waiting` seconds."""

    player: Player
    game: str
    options: dict[str, Any]
    waiting: int


class Seeks(Struct, frozen=True):
    seeks: list[ShownSeek]


class Lookout(Struct, frozen=True, forbid_unknown_fields=True):
    game: str


class Visit(Struct, frozen=True, forbid_unknown_fields=True):
    """Send it every 4 s while you are there. It is believed for 12 s."""

    here: bool = True


class VisitRequest(Struct, frozen=True):
    place: str
    """The id of a table or a room."""
    player: str
    here: bool


class Missing(Struct, frozen=True):
    """The players whom a table waits for, and who are not there."""

    missing: list[str]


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


class Placings(Struct, frozen=True):
    placings: list[Placing]
    """By seat. Unlike the outcome's ranks, they put whoever has left last."""


HOST = Call("lobby.host", PlayerRequest[OpenTable], View, callers=["gateway"])
JOIN = Call("lobby.join", SeatRequest, View, callers=["gateway"])
REMATCH = Call("lobby.rematch", SeatRequest, View, callers=["gateway"])
OPEN_TABLES = Call("lobby.open_tables", str, OpenTables, callers=["gateway"])
"""As a player sees them, or with "" a stranger."""
CLUB_TABLES = Call("lobby.club_tables", PlayerRequest[str], OpenTables, callers=["gateway"])
SEEK = Call("lobby.seek", PlayerRequest[Seek], Seeking, callers=["gateway"])
STOP_SEEKING = Call("lobby.stop_seeking", str, Seeking, callers=["gateway"])
CANCEL_SEEK = Call("lobby.cancel_seek", PlayerRequest[str], Seeking, callers=["gateway"])
SEEKS = Call("lobby.seeks", str, Seeks, callers=["gateway"])
"""As a player sees them, or with "" a stranger."""
LEAVE_PRACTICE = Call("lobby.leave_practice", SeatRequest, Nothing, callers=["gateway"])
LOOK_OUT = Call("lobby.look_out", PlayerRequest[Lookout], Nothing, callers=["gateway"])
VISIT_TABLE = Call("lobby.visit_table", VisitRequest, Missing, callers=["gateway"])
CALL_MISSING = Call("lobby.call_missing", SeatRequest, Missing, callers=["gateway"])
STAND_UP = Call("lobby.stand_up", SeatRequest, Nothing, callers=["gateway"])
START_WITHOUT = Call("lobby.start_without", SeatRequest, Nothing, callers=["gateway"])
WANT_NEXT_SEAT = Call("lobby.want_next_seat", VisitRequest, Nothing, callers=["gateway"])

TURN = NoticeKind("turn", "table")
REMINDER = NoticeKind("reminder", "table")
ENDED = NoticeKind("ended", "table")
CHALLENGE = NoticeKind("challenge", "table")
REMATCH_ASKED = NoticeKind("rematch", "table", is_urgent=True)
CALLED = NoticeKind("called", "table", is_urgent=True, obeys_blocks=True)
SOMEBODY_CAME = NoticeKind("somebody_came", "person", is_urgent=True, obeys_blocks=True)

BAD_OPTIONS = RefusalKind("bad_options", 400, "this game has no such options")
NO_SUCH_GAME = RefusalKind("no_such_game", 400, "this game is not played here")
NOT_SEATED = RefusalKind("not_seated", 403, "only a player at this table can act on it")
NO_BOTS = RefusalKind("no_bots", 403, "a bot may not sit down at a table that a person offers to anyone")
NOT_ENDED = RefusalKind("not_ended", 409, "this is there only once the table or the tournament has ended")
NO_OPPONENT = RefusalKind("no_opponent", 409, "another person is needed")
TOURNAMENT_TABLE = RefusalKind("tournament_table", 409, "a tournament's table has no rematch")
NOT_PAIRED = RefusalKind("not_paired", 409, "no search of yours that went on at this table has found people")
NO_NEXT_SEAT = RefusalKind("no_next_seat", 409, "only a listed table with a computer has a seat to ask for")
SEEK_REPLACED = RefusalKind("seek_replaced", 409, "a player has one search at a time, and it is not this one")
TOO_MANY_TABLES = RefusalKind("too_many_tables", 429, "this player has too many tables waiting")
TOO_MANY_NEW_TABLES = RefusalKind(
    "too_many_new_tables", 429, "this player has opened too many tables in the last hour"
)
TOO_MANY_PLACE_CHANGES = RefusalKind(
    "too_many_place_changes", 429, "this player has changed places too often at this table"
)
REFUSED_BY_THE_RULES = (
    RefusalKind("blocked", 403, "one of you has blocked the other"),
    RefusalKind("not_invited", 403, "the seats are kept for other players"),
    RefusalKind("no_such_table", 404, "there is no table with this id"),
    RefusalKind("table_full", 409, "every seat is taken"),
    RefusalKind("table_ended", 409, "the table has ended"),
    RefusalKind("place_taken", 409, "this place is not free"),
    RefusalKind("no_teams", 409, "this table or tournament has no partners"),
    RefusalKind("not_host", 409, "only the host can do this"),
    RefusalKind("not_begun", 409, "play has not begun"),
    RefusalKind("already_begun", 409, "play has begun"),
    RefusalKind("already_contributed", 409, "a seat's first contribution is final"),
    RefusalKind("not_your_turn", 409, "it is another seat's turn"),
    RefusalKind("too_early", 409, "something else must come first"),
    RefusalKind("stale", 409, "the turn or round that this names is over"),
    RefusalKind("too_many_leaves", 409, "this player has left the table too often"),
)
