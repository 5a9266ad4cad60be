"""Making a room, coming into it, and changing it."""

import hashlib
import secrets

from msgspec.structs import replace
from psycopg.types.json import Jsonb

from kahvehane.contracts import Nothing, PlayerRequest, rooms
from kahvehane.contracts.rooms import (
    NewRoom,
    Room,
    RoomChange,
    RoomDetails,
    RoomMember,
    RoomQuery,
    Rooms,
    RoomSummary,
)
from kahvehane.contracts.tables import BAD_OPTIONS
from kahvehane.contracts.text import clean_title
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Transaction
from kahvehane.table.decide import blocked
from kahvehane_lobby.accounts.players import PlayerDirectory
from kahvehane_lobby.accounts.sessions import lock_player
from kahvehane_lobby.friends.blocks import blocked_either_way
from kahvehane_lobby.rooms.members import (
    IS_INSIDE,
    lock_room,
    members_of,
    remove_member,
    require_member,
    tell_members,
)
from kahvehane_lobby.tables.setup import setup_of

_SUMMARY = f"""
    id, name, game, options,
    (SELECT count(*) FROM room_members WHERE room = id AND player <> %(asker)s AND {IS_INSIDE}) AS inside
"""
_MINE = f"""
    SELECT {_SUMMARY} FROM rooms JOIN room_members AS mine ON mine.room = id WHERE mine.player = %(asker)s
    ORDER BY inside DESC, greatest(seated_at, since) DESC
"""
_ROOM = f"SELECT {_SUMMARY}, key, hidden FROM rooms WHERE id = %(room)s"
_MAKE = """
    INSERT INTO rooms VALUES (%(room)s, %(key)s, %(name)s, %(game)s, %(options)s)
    ON CONFLICT DO NOTHING RETURNING 1
"""
_EDIT = "UPDATE rooms SET name = %(name)s, game = %(game)s, options = %(options)s WHERE id = %(room)s"
_IS_ITS_KEY = "SELECT 1 FROM rooms WHERE id = %s AND key = %s AND NOT hidden"
_COUNTS = """
    SELECT (SELECT count(*) FROM room_members JOIN players ON id = player
            WHERE room = %s AND banned_until < now()),
           (SELECT count(*) FROM room_members WHERE player = %s)
"""


class RoomHandlers:
    """Handlers for rooms and their members."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    @handles(rooms.MAKE_ROOM)
    async def make(self, call: PlayerRequest[NewRoom]) -> str:
        room = hashlib.sha256(f"room|{call.player}|{call.body.id}".encode()).hexdigest()[:16]
        async with self._database.transaction() as transaction:
            await lock_player(transaction, call.player)
            if await transaction.rows(_MAKE, room=room, key=secrets.token_hex(12), **_columns_of(call.body)):
                await _add(transaction, room, call.player)
        return room

    @handles(rooms.MY_ROOMS)
    async def mine(self, player: str) -> Rooms:
        return Rooms(await self._database.objects(RoomSummary, _MINE, asker=player))

    @handles(rooms.ROOM)
    async def room(self, call: RoomQuery) -> Room:
        found = await self._database.objects(Room, _ROOM, room=call.room, asker=call.asker or "")
        members = {each.player: each for each in await members_of(self._database, call.room)}
        me = members.get(call.asker or "")
        if found and (me or call.for_moderator):
            people = {each.id: each for each in await PlayerDirectory(self._database).named(list(members))}
            shown = [RoomMember(people[each.player], each.is_inside) for each in members.values()]
            return replace(
                found[0], members=shown, owner=next(iter(members), None), table=me.table if me else None
            )
        if found and found[0].key == call.key and not found[0].hidden:
            return found[0]
        raise rooms.NO_SUCH_ROOM()

    @handles(rooms.ENTER_ROOM)
    async def enter(self, call: RoomQuery) -> Nothing:
        assert call.asker
        avoided = await blocked_either_way(self._database, call.asker)
        async with self._database.transaction() as transaction:
            await lock_player(transaction, call.asker)
            await lock_room(transaction, call.room)
            members = await members_of(transaction, call.room)
            if call.asker not in [each.player for each in members]:
                if not await transaction.rows(_IS_ITS_KEY, call.room, call.key):
                    raise rooms.NO_SUCH_ROOM()
                if members and members[0].player in avoided:
                    raise blocked()
                await _add(transaction, call.room, call.asker)
        await tell_members(self._bus, members)
        return Nothing()

    @handles(rooms.CHANGE_ROOM)
    async def change(self, call: PlayerRequest[RoomChange]) -> Nothing:
        """Anyone may leave, and the rest is for the owner."""
        change = call.body
        is_leaving = change.remove == call.player
        async with self._database.transaction() as transaction:
            await lock_room(transaction, change.room)
            members = await require_member(transaction, change.room, call.player)
            if not is_leaving and members[0].player != call.player:
                raise rooms.OWNER_ONLY()
            if change.details:
                await transaction.rows(_EDIT, room=change.room, **_columns_of(change.details))
            if change.key and not is_leaving:
                await transaction.rows("UPDATE rooms SET key = %s WHERE id = %s", change.key, change.room)
            if change.remove:
                await remove_member(transaction, change.room, change.remove)
        await tell_members(self._bus, members)
        return Nothing()


def _columns_of(details: RoomDetails) -> dict[str, object]:
    setup = setup_of(details.game, details.options)
    if setup.correspondence:
        raise BAD_OPTIONS("a room's tables are live")
    name = clean_title(details.name, rooms.MAX_ROOM_NAME_LENGTH)
    return {"name": name, "game": details.game, "options": Jsonb(setup.options)}


async def _add(transaction: Transaction, room: str, player: str) -> None:
    await transaction.rows("INSERT INTO room_members VALUES (%s, %s) ON CONFLICT DO NOTHING", room, player)
    [(members, own_rooms)] = await transaction.rows(_COUNTS, room, player)
    if members > rooms.MAX_ROOM_MEMBERS:
        raise rooms.ROOM_FULL()
    if own_rooms > rooms.MAX_ROOMS:
        raise rooms.TOO_MANY_ROOMS()
