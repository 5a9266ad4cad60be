"""The lists of tables and searches that wait for players."""

from typing import Any

from kahvehane.contracts import PlayerRequest
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.tables import CLUB_TABLES, OPEN_TABLES, SEEKS, Listing, OpenTables, Seeks, ShownSeek
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import EVERYONE, announce
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane.table.state import Table
from kahvehane_lobby.accounts.sessions import PLAYER_COLUMNS
from kahvehane_lobby.clubs.roles import tell_members

SHOWN = 50

_WAITING = f"""
    SELECT table_id, game, options, {PLAYER_COLUMNS}, free_seats, friendly
    FROM table_states JOIN table_requests USING (table_id) JOIN players ON id = host
    WHERE is_waiting AND name <> '' AND banned_until < now()
      AND NOT EXISTS (SELECT FROM blocks WHERE (player, blocked) IN ((host, %(asker)s), (%(asker)s, host)))
      AND (table_id LIKE '%%-correspondence-%%'
           OR NOT EXISTS (SELECT FROM table_states WHERE playing_live @> ARRAY[host] AND ended_at IS NULL))
"""
_NEWEST = f"ORDER BY table_requests.created_at DESC LIMIT {SHOWN}"
_ON_OFFER = f"{_WAITING} AND listed {_NEWEST}"
_OF_CLUB = f"{_WAITING} AND club = %(club)s AND table_states.invited = '{{}}' {_NEWEST}"
_SEEKS = f"""
    SELECT {PLAYER_COLUMNS}, game, options, extract(epoch FROM now() - since)::integer
    FROM seeks JOIN players ON id = player
    WHERE table_id IS NULL AND request <> '' AND seen_at > now() - interval '4 seconds'
      AND id <> %(asker)s AND banned_until < now() AND bot_since IS NULL
      AND NOT EXISTS (SELECT FROM blocks WHERE (player, blocked) IN ((id, %(asker)s), (%(asker)s, id)))
    ORDER BY since LIMIT {SHOWN}
"""
_CLUBS_OF = "SELECT DISTINCT club FROM table_requests WHERE club IS NOT NULL AND table_id = ANY(%s)"
_ANY_LISTED = """
    SELECT 1 FROM table_requests WHERE listed AND table_id = ANY(%(tables)s)
    UNION ALL
    SELECT 1 FROM table_states JOIN table_requests USING (table_id)
    WHERE listed AND is_waiting AND host = ANY(%(players)s) LIMIT 1
"""


class Listings:
    """Handlers that list waiting tables and searches."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    @handles(OPEN_TABLES)
    async def on_offer(self, player: str) -> OpenTables:
        return _listings(await self._database.rows(_ON_OFFER, asker=player))

    @handles(CLUB_TABLES)
    async def of_club(self, call: PlayerRequest[str]) -> OpenTables:
        return _listings(await self._database.rows(_OF_CLUB, asker=call.player, club=call.body))

    @handles(SEEKS)
    async def seeks(self, player: str) -> Seeks:
        rows = await self._database.rows(_SEEKS, asker=player)
        return Seeks(
            [ShownSeek(Player(*who), game, options, waiting) for *who, game, options, waiting in rows]
        )

    async def announce_changes(self, changed: list[Table]) -> None:
        """A host's table also comes and goes as they begin and end another."""
        tables = [each.id for each in changed]
        players = [seat.player for each in changed if each.phase != "waiting" for seat in each.seats]
        if await self._database.rows(_ANY_LISTED, tables=tables, players=players):
            await announce(self._bus, EVERYONE, "open_tables")
        if clubs := await self._database.column(_CLUBS_OF, tables):
            await tell_members(self._database, self._bus, clubs)


def _listings(rows: list[tuple[Any, ...]]) -> OpenTables:
    return OpenTables(
        [
            Listing(table, game, options, Player(*host), free, friendly)
            for table, game, options, *host, free, friendly in rows
        ]
    )
