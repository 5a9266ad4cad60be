"""Rooms: a group's permanent link, with a game and a running score."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from kahvehane.api.frames import View
from kahvehane.contracts import Nothing, PlayerRequest, RequestId
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.inbox import NoticeKind
from kahvehane.contracts.tables import VisitRequest
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind

MAX_ROOM_NAME_LENGTH = 40
MAX_ROOM_MEMBERS = 24
MAX_ROOMS = 20


class RoomDetails(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    game: str
    options: dict[str, Any] = {}


class NewRoom(RoomDetails, frozen=True, kw_only=True):
    id: RequestId


class RoomSummary(Struct, frozen=True):
    """`inside` counts the others who are in it now."""

    id: str
    name: str
    game: str
    options: dict[str, Any]
    inside: int


class Rooms(Struct, frozen=True):
    rooms: list[RoomSummary]


class RoomScore(Struct, frozen=True):
    played: int = 0
    won: int = 0


class RoomMember(Struct, frozen=True):
    player: Player
    inside: bool
    score: RoomScore = RoomScore()


class Room(RoomSummary, frozen=True):
    """Its link is /r/ID/KEY. Only members and moderators get `members`, and `table` is yours in it."""

    key: str
    hidden: bool
    members: list[RoomMember] = []
    owner: str | None = None
    table: str | None = None


class Entering(Struct, frozen=True, forbid_unknown_fields=True):
    key: Annotated[str, Meta(max_length=64)]


class NextTable(Struct, frozen=True, forbid_unknown_fields=True):
    """`partner` is the id of somebody who is inside, for a game with teams."""

    id: RequestId
    partner: str | None = None


class RoomQuery(Struct, frozen=True):
    room: str
    asker: str | None
    key: str = ""
    for_moderator: bool = False


class RoomChange(Struct, frozen=True):
    room: str
    details: RoomDetails | None = None
    key: str = ""
    """The new one, if the link is to change."""
    remove: str = ""


class TableInRoom(Struct, frozen=True):
    room: str
    table: NextTable


MAKE_ROOM = Call("lobby.make_room", PlayerRequest[NewRoom], str, callers=["gateway"])
MY_ROOMS = Call("lobby.my_rooms", str, Rooms, callers=["gateway"])
ROOM = Call("lobby.room", RoomQuery, Room, callers=["gateway"])
ENTER_ROOM = Call("lobby.enter_room", RoomQuery, Nothing, callers=["gateway"])
CHANGE_ROOM = Call("lobby.change_room", PlayerRequest[RoomChange], Nothing, callers=["gateway"])
VISIT_ROOM = Call("lobby.visit_room", VisitRequest, Nothing, callers=["gateway"])
CALL_TO_ROOM = Call("lobby.call_to_room", PlayerRequest[str], Nothing, callers=["gateway"])
START_IN_ROOM = Call("lobby.start_in_room", PlayerRequest[TableInRoom], View, callers=["gateway"])
ROOM_SCORES = Call("projections.room_scores", str, dict[str, RoomScore], callers=["gateway"])

CALLED_TO_ROOM = NoticeKind("room_call", "room", is_urgent=True, obeys_blocks=True)

NO_SUCH_ROOM = RefusalKind("no_such_room", 404, "there is no such room, or its link has been changed")
OWNER_ONLY = RefusalKind("owner_only", 403, "this is for the room's owner")
ROOM_FULL = RefusalKind("room_full", 409, f"a room may have {MAX_ROOM_MEMBERS} people")
TOO_MANY_ROOMS = RefusalKind("too_many_rooms", 429, f"a player may be in {MAX_ROOMS} rooms")
