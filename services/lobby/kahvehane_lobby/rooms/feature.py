from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.service import Service
from kahvehane_lobby.feature import Feature, list_of
from kahvehane_lobby.rooms.gathering import Gathering
from kahvehane_lobby.rooms.members import remove_member
from kahvehane_lobby.rooms.rooms import RoomHandlers
from kahvehane_lobby.tables.hosting import TableHost

_LOCK_OWN = """
    SELECT id FROM rooms WHERE id IN (SELECT room FROM room_members WHERE player = %s) ORDER BY id FOR UPDATE
"""
EXPORT = {
    "rooms": list_of("""
        SELECT room, rooms.name, since, table_id AS "table", seated_at
        FROM room_members JOIN rooms ON rooms.id = room WHERE player = players.id
    """)
}


async def serve(service: Service, database: Database) -> None:
    host = TableHost(database, service.bus, service.settings)
    await service.serve_all(RoomHandlers(database, service.bus), Gathering(database, service.bus, host))


async def erase(transaction: Transaction, player: str) -> None:
    """A room keeps its name, which is the group's."""
    for room in await transaction.column(_LOCK_OWN, player):
        await remove_member(transaction, room, player)


FEATURE = Feature(serve, EXPORT, erase, titles="SELECT id, name FROM rooms WHERE NOT hidden")
