"""Rooms. Only a member, a moderator or somebody with the link's key learns that one exists."""

import secrets

from msgspec.structs import replace

from kahvehane.api.frames import View
from kahvehane.contracts import Nothing, rooms
from kahvehane.contracts.rooms import (
    Entering,
    NewRoom,
    NextTable,
    Room,
    RoomChange,
    RoomDetails,
    RoomQuery,
    Rooms,
    RoomScore,
    TableInRoom,
)
from kahvehane.contracts.tables import Visit, VisitRequest
from kahvehane.contracts.text import escaped
from kahvehane.plugins.web import Rate
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints

_TELLS_EVERY_MEMBER = Rate(burst=30, per_second=0.1)

api = Endpoints("rooms", {"room": {"type": "string", "pattern": "^[0-9a-f]+$"}})


@api("GET", "/me/rooms")
async def my_rooms(context: RequestContext) -> Rooms:
    """Your rooms, the fullest first."""
    return await context.ask(rooms.MY_ROOMS, context.me.id)


@api("POST", "/rooms", status=201, rate=_TELLS_EVERY_MEMBER)
async def make_room(context: RequestContext, body: NewRoom) -> Room:
    """You become its owner. The same `id` gives the same room."""
    return await room_called(context, await context.ask_as_player(rooms.MAKE_ROOM, body))


@api("GET", "/rooms/{room}", query=("key",))
async def room(context: RequestContext) -> Room:
    """A room, with who is inside and the score of all its matches."""
    return await room_called(context, context.path_part("room"), context.text("key"))


@api("PUT", "/rooms/{room}", rate=_TELLS_EVERY_MEMBER)
async def edit_room(context: RequestContext, body: RoomDetails) -> Room:
    """The owner changes its name, game or options. The score stays."""
    await context.ask_as_player(rooms.CHANGE_ROOM, RoomChange(context.path_part("room"), body))
    return await room(context)


@api("POST", "/rooms/{room}/key", rate=_TELLS_EVERY_MEMBER)
async def change_room_link(context: RequestContext) -> Room:
    """The owner makes a new link. The one before it stops working, and the members stay."""
    await context.ask_as_player(
        rooms.CHANGE_ROOM, RoomChange(context.path_part("room"), key=secrets.token_hex(12))
    )
    return await room(context)


@api("POST", "/rooms/{room}/members", rate=_TELLS_EVERY_MEMBER)
async def enter_room(context: RequestContext, body: Entering) -> Room:
    """Become a member, with the key from its link."""
    await context.ask(
        rooms.ENTER_ROOM, RoomQuery(context.path_part("room"), context.me.id, escaped(body.key))
    )
    return await room(context)


@api("DELETE", "/rooms/{room}/members/{player}")
async def remove_from_room(context: RequestContext) -> Nothing:
    """Leave; or as its owner remove somebody, which also changes the link."""
    player = (await context.named_player()).id
    change = RoomChange(context.path_part("room"), key=secrets.token_hex(12), remove=player)
    return await context.ask_as_player(rooms.CHANGE_ROOM, change)


@api("PUT", "/rooms/{room}/visit", idempotent=True)
async def visit_room(context: RequestContext, body: Visit) -> Nothing:
    """Say that you are inside, or have gone."""
    return await context.ask(
        rooms.VISIT_ROOM, VisitRequest(context.path_part("room"), context.me.id, body.here)
    )


@api("POST", "/rooms/{room}/calls", idempotent=True, rate=_TELLS_EVERY_MEMBER)
async def call_to_room(context: RequestContext) -> Nothing:
    """Notify the members who are not inside. Each is told at most once in two minutes."""
    return await context.ask_as_player(rooms.CALL_TO_ROOM, context.path_part("room"))


@api("POST", "/rooms/{room}/tables", status=201, rate=_TELLS_EVERY_MEMBER)
async def start_in_room(context: RequestContext, body: NextTable) -> View:
    """Start a table with those who are inside. If you sit at one of the room's already, you get that."""
    return await context.ask_as_player(rooms.START_IN_ROOM, TableInRoom(context.path_part("room"), body))


async def room_called(context: RequestContext, room_id: str, key: str = "") -> Room:
    found = await context.ask(rooms.ROOM, RoomQuery(room_id, context.visitor_id, key, context.is_moderator))
    scores = await context.ask(rooms.ROOM_SCORES, room_id) if found.members else {}
    members = [replace(each, score=scores.get(each.player.id, RoomScore())) for each in found.members]
    return replace(found, members=members)
