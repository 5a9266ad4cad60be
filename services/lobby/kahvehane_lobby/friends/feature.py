from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.service import Service
from kahvehane_lobby.feature import Announcements, Feature
from kahvehane_lobby.friends.blocks import Blocks
from kahvehane_lobby.friends.friendships import Friendships, end_friendship

_LINKED = """
    SELECT friend FROM friend_requests WHERE player = %(player)s
    UNION SELECT player FROM friend_requests WHERE friend = %(player)s
"""
EXPORT = {
    "appear_offline": "appear_offline",
    "challenges_from": "challenges_from",
    "friends_and_requests": "ARRAY(SELECT friend FROM friend_requests WHERE player = id)",
    "blocked": "ARRAY(SELECT blocked FROM blocks WHERE player = id)",
}


async def serve(service: Service, database: Database) -> None:
    await service.serve_all(Friendships(database, service.bus), Blocks(database, service.bus))


async def erase(transaction: Transaction, player: str) -> Announcements:
    await transaction.rows("DELETE FROM blocks WHERE player = %(id)s OR blocked = %(id)s", id=player)
    await transaction.rows(
        "UPDATE players SET appear_offline = DEFAULT, challenges_from = DEFAULT WHERE id = %s", player
    )
    others = await transaction.column(_LINKED, player=player)
    await end_friendship(transaction, player, *others)
    return [(other, "friendships") for other in others]


FEATURE = Feature(serve, EXPORT, erase)
