"""A blocked player is not heard, and is not paired, seated or challenged with the one who blocked them."""

from kahvehane.contracts import Nothing, PlayerRequest
from kahvehane.contracts.accounts import YOURSELF, Players
from kahvehane.contracts.friends import BLOCK, BLOCKS, MAX_BLOCKS, TOO_MANY_BLOCKS, UNBLOCK
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import announce
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane_lobby.accounts.players import PlayerDirectory
from kahvehane_lobby.accounts.sessions import lock_player
from kahvehane_lobby.departures.withdrawing import withdraw_tables
from kahvehane_lobby.friends.friendships import end_friendship


class Blocks:
    """Who has blocked whom."""

    def __init__(
        self,
        database: Database,
        bus: Bus,
    ) -> None:
        self._database = database
        self._bus = bus
        self._directory = PlayerDirectory(database)

    @handles(BLOCK)
    async def block(self, call: PlayerRequest[str]) -> Nothing:
        if (await self._directory.one(call.body)).id == call.player:
            raise YOURSELF("a player cannot block themselves")
        async with self._database.transaction() as transaction:
            await lock_player(transaction, call.player)
            await transaction.rows(
                "INSERT INTO blocks VALUES (%s, %s) ON CONFLICT DO NOTHING", call.player, call.body
            )
            [made] = await transaction.column("SELECT count(*) FROM blocks WHERE player = %s", call.player)
            if made > MAX_BLOCKS:
                raise TOO_MANY_BLOCKS()
            await end_friendship(transaction, call.player, call.body)
        for host, rival in ((call.player, call.body), (call.body, call.player)):
            await announce(self._bus, host, "friendships")
            await withdraw_tables(self._database, self._bus, host, inviting=rival)
        return Nothing()

    @handles(UNBLOCK)
    async def unblock(self, call: PlayerRequest[str]) -> Nothing:
        await self._database.rows(
            "DELETE FROM blocks WHERE player = %s AND blocked = %s", call.player, call.body
        )
        return Nothing()

    @handles(BLOCKS)
    async def listed(self, player: str) -> Players:
        blocked = await self._database.column("SELECT blocked FROM blocks WHERE player = %s", player)
        return Players(await self._directory.named(blocked))


async def blocked_either_way(database: Database, player: str) -> set[str]:
    """Whichever of the two did the blocking."""
    query = """
        SELECT blocked FROM blocks WHERE player = %(player)s
        UNION SELECT player FROM blocks WHERE blocked = %(player)s
    """
    return set(await database.column(query, player=player))
