"""Who is in a room. A change to a room holds its row's lock."""

from typing import NamedTuple

from kahvehane.contracts.rooms import NO_SUCH_ROOM
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import announce
from kahvehane.runtime.database import Queries, Transaction

IS_INSIDE = (
    "EXISTS (SELECT FROM visits WHERE (place, player) = (room, room_members.player) AND until > now())"
)
# A table that is opening has no state yet. A rematch is known only by its state.
_MEMBERS = f"""
    SELECT player, {IS_INSIDE} AS is_inside, coalesce(extract(epoch FROM seated_at)::float, 0) AS seated_at,
           coalesce(
               (SELECT max(table_id) FROM table_states AS own
                WHERE own.room = room_members.room AND ended_at IS NULL AND player = ANY(seated)),
               CASE WHEN seated_at > now() - interval '10 seconds'
                     AND NOT EXISTS (SELECT FROM table_states WHERE table_id = room_members.table_id)
                    THEN table_id END
           ) AS "table"
    FROM room_members JOIN players ON id = player WHERE room = %s AND banned_until < now() ORDER BY since
"""


class Member(NamedTuple):
    player: str
    is_inside: bool
    seated_at: float
    table: str | None
    """The room's table at which they sit, unless it has ended."""


async def members_of(source: Queries, room: str) -> list[Member]:
    """The owner comes first. Whoever is banned is left out until that ends."""
    return await source.objects(Member, _MEMBERS, room)


async def require_member(source: Queries, room: str, player: str) -> list[Member]:
    members = await members_of(source, room)
    if player not in [each.player for each in members]:
        raise NO_SUCH_ROOM()
    return members


async def lock_room(transaction: Transaction, room: str) -> None:
    if not await transaction.rows("SELECT 1 FROM rooms WHERE id = %s FOR UPDATE", room):
        raise NO_SUCH_ROOM()


async def remove_member(transaction: Transaction, room: str, player: str) -> None:
    """A room closes when its last member leaves."""
    await transaction.rows("DELETE FROM room_members WHERE room = %s AND player = %s", room, player)
    await transaction.rows(
        "DELETE FROM rooms WHERE id = %s AND NOT EXISTS (SELECT FROM room_members WHERE room = id)", room
    )


async def tell_members(bus: Bus, members: list[Member]) -> None:
    for member in members:
        await announce(bus, member.player, "community")
