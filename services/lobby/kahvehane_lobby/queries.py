"""The answers to which every feature adds a part."""

from typing import Any

from kahvehane.contracts import PlayerRequest
from kahvehane.contracts.accounts import ACCOUNT_DATA
from kahvehane.contracts.inbox import TITLES
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane_lobby.feature import features


class CombinedQueries:
    """Handlers whose SQL is put together from the features."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @handles(ACCOUNT_DATA)
    async def download(self, player: str) -> dict[str, Any]:
        columns = ", ".join(f"{value} AS {key}" for each in features() for key, value in each.export.items())
        query = f"SELECT to_jsonb(held) FROM (SELECT {columns} FROM players WHERE id = %s) AS held"
        [held] = await self._database.column(query, player)
        return dict(held)

    @handles(TITLES)
    async def titles(self, call: PlayerRequest[list[str]]) -> dict[str, str]:
        named = " UNION ALL ".join(each.titles for each in features() if each.titles)
        query = f"""
            WITH asker AS (SELECT %s::text AS reader)
            SELECT id, name FROM ({named}) AS named WHERE id = ANY(%s) AND name <> ''
        """
        return dict(await self._database.rows(query, call.player, call.body))
