"""Accounts that a program plays."""

from kahvehane.contracts.accounts import BOT_SINCE, DECLARE_BOT, HAS_TABLES, Player
from kahvehane.contracts.table_lists import unended_tables
from kahvehane.contracts.tournaments import WITHDRAW_EVERYWHERE, Withdrawal
from kahvehane.log.playtime import wall_time
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane_lobby.accounts.players import PlayerDirectory
from kahvehane_lobby.accounts.sessions import lock_registered


class BotAccounts:
    """Handlers for bot accounts."""

    def __init__(
        self,
        database: Database,
        bus: Bus,
    ) -> None:
        self._database = database
        self._bus = bus
        self._directory = PlayerDirectory(database)

    @handles(DECLARE_BOT)
    async def declare(self, player: str) -> Player:
        """It is for good, or an account could use an engine and then return to the boards."""
        if not (await self._directory.one(player)).bot:
            if await unended_tables(lambda call, query: call.ask(self._bus, query), player):
                raise HAS_TABLES()
            await WITHDRAW_EVERYWHERE.ask(self._bus, Withdrawal(player))
            async with self._database.transaction() as transaction:
                await lock_registered(transaction, player)
                statement = "UPDATE players SET bot_since = coalesce(bot_since, %s) WHERE id = %s"
                await transaction.rows(statement, wall_time(), player)
        return await self._directory.one(player)

    @handles(BOT_SINCE)
    async def since(self, ids: list[str]) -> dict[str, int]:
        query = "SELECT id, bot_since FROM players WHERE id = ANY(%s) AND bot_since IS NOT NULL"
        return dict(await self._database.rows(query, ids))
