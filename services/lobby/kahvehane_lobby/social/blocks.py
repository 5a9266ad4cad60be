"""A blocked player is not heard, and is not paired, seated or challenged with the one who blocked them."""

from kahvehane.contracts import Nothing, PlayerRequest
from kahvehane.contracts.accounts import YOURSELF, Players
from kahvehane.contracts.friends import MAX_BLOCKS, TOO_MANY_BLOCKS
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import announce
from kahvehane.runtime.database import Database
from kahvehane_lobby.people.players import PlayerDirectory
from kahvehane_lobby.people.sessions import lock_player
from kahvehane_lobby.social.friends import end_friendship
from kahvehane_lobby.tables.withdrawing import withdraw_tables


class Blocks:
    """Who has blocked whom."""

    def __init__(self, database: Database, bus: Bus, directory: PlayerDirectory) -> None:
        self._database = database
        self._bus = bus
        self._directory = directory

    async def block(self, call: PlayerRequest[str]) -> Nothing:
        if (await self._directory.one(call.body)).id == call.player:
            raise YOURSELF("a player cannot block themselves")
        async with self._database.transaction() as transaction:
            await lock_player(transaction, call.player)
            await transaction.rows(
                "INSERT INTO blocks VALUES (%s, %s) ON CONFLICT DO NOTHING", call.player, call.body
            )
            [(made,)] = await transaction.rows("SELECT count(*) FROM blocks WHERE player = %s", call.player)
            if made > MAX_BLOCKS:
                raise TOO_MANY_BLOCKS()
            await end_friendship(transaction, call.player, call.body)
        for host, rival in ((call.player, call.body), (call.body, call.player)):
            await announce(self._bus, host, "friendships")
            await withdraw_tables(self._database, self._bus, host, inviting=rival)
        return Nothing()

    async def unblock(self, call: PlayerRequest[str]) -> Nothing:
        await self._database.rows(
            "DELETE FROM blocks WHERE player = %s AND blocked = %s", call.player, call.body
        )
        return Nothing()

    async def listed(self, player: str) -> Players:
        return Players(await self._directory.named(sorted(await self.made_by(player))))

    async def made_by(self, player: str) -> set[str]:
        return {
            each
            for (each,) in await self._database.rows("SELECT blocked FROM blocks WHERE player = %s", player)
        }

    async def blocked_either_way(self, player: str) -> set[str]:
        """Whichever of the two did the blocking."""
        query = (
            "SELECT blocked FROM blocks WHERE player = %s UNION SELECT player FROM blocks WHERE blocked = %s"
        )
        return {each for (each,) in await self._database.rows(query, player, player)}
