"""The list of open tables, kept from lifecycle events."""

from collections.abc import Sequence
from typing import Any

from psycopg.types.json import Jsonb

from kahvehane.contracts.accounts import Player
from kahvehane.contracts.tables import Listing, OpenTables
from kahvehane.log.consumer import Delivery
from kahvehane.log.snapshot import read_table
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import EVERYONE, announce
from kahvehane.runtime.database import Database
from kahvehane.table.events import Ended, Filled, Opened, Seated, StoodUp, Uninvited
from kahvehane.table.ids import TableId
from kahvehane_lobby.clubs.roles import tell_members
from kahvehane_lobby.people.sessions import PLAYER_COLUMNS

SHOWN = 50

_WAITING = f"""
    SELECT table_id, game, options, {PLAYER_COLUMNS}, seats - seated, friendly
    FROM hosted JOIN players ON id = host
    WHERE waiting AND seats IS NOT NULL AND name <> '' AND banned_until < now()
      AND NOT EXISTS (SELECT FROM blocks WHERE (player, blocked) IN ((host, %s), (%s, host)))
      AND (table_id LIKE '%%-correspondence-%%'
           OR NOT EXISTS (SELECT FROM live_tables WHERE players @> ARRAY[host] AND ended_at IS NULL))
"""
_ON_OFFER = f"{_WAITING} AND listed ORDER BY hosted.created_at DESC LIMIT %s"
_OF_CLUB = f"{_WAITING} AND club = %s AND invited = '{{}}' ORDER BY hosted.created_at DESC LIMIT %s"
_CLUBS_OF = "SELECT DISTINCT club FROM hosted WHERE club IS NOT NULL AND table_id = ANY(%s)"
_LIVE = """
    INSERT INTO live_tables VALUES (%s, %s, CASE WHEN %s THEN now() END)
    ON CONFLICT (table_id) DO UPDATE SET ended_at = coalesce(live_tables.ended_at, excluded.ended_at)
"""
_SEATED = "UPDATE hosted SET seated = %s, seated_version = %s WHERE seated_version < %s AND table_id = %s"
_UNINVITED = "UPDATE hosted SET invited = array_remove(invited, %s) WHERE table_id = %s"
_ANY_LISTED = """
    SELECT 1 FROM hosted WHERE listed AND table_id = ANY(%s)
    UNION ALL SELECT 1 FROM hosted WHERE listed AND waiting AND host = ANY(%s) LIMIT 1
"""


class Listings:
    """A projection of the tables that wait for players."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    async def follow(self, batch: Sequence[Delivery]) -> None:
        """Each column only moves one way, or to a higher version, so neither order nor repeats matter."""
        opened = []
        seated = []
        uninvited = []
        closed = []
        played_out = []
        live = []
        for commit, events in batch:
            for event in events:
                if isinstance(event, Opened):
                    opened.append(
                        (Jsonb(event.setup.options), event.setup.friendly, event.setup.seats, commit.table)
                    )
                elif isinstance(event, Seated | StoodUp):
                    taken = len(read_table(commit).seats)
                    seated.append((taken, commit.version, commit.version, commit.table))
                elif isinstance(event, Uninvited):
                    uninvited.append((event.player, commit.table))
                elif isinstance(event, Filled | Ended):
                    closed.append((commit.table,))
                    if isinstance(event, Ended) and event.outcome.reason == "played":
                        played_out.append((commit.table,))
                    if TableId.parse(commit.table).kind == "live":
                        players = [seat.player for seat in read_table(commit).seats]
                        live.append((commit.table, players, isinstance(event, Ended)))
        await self._database.write(
            ("UPDATE hosted SET options = %s, friendly = %s, seats = %s WHERE table_id = %s", opened),
            (_SEATED, seated),
            (_UNINVITED, uninvited),
            ("UPDATE hosted SET waiting = false WHERE table_id = %s AND waiting", closed),
            ("UPDATE hosted SET played_out = true WHERE table_id = %s", played_out),
            (_LIVE, live),
        )
        changed = [row[-1] for row in (*seated, *closed)]
        hosts = [player for _, players, _ in live for player in players]
        if changed and await self._database.rows(_ANY_LISTED, changed, hosts):
            await announce(self._bus, EVERYONE, "open_tables")
        if changed and (clubs := await self._database.rows(_CLUBS_OF, changed)):
            await tell_members(self._database, self._bus, [club for (club,) in clubs])

    async def forget(self) -> None:
        """All that was learned from events, before following a log that may lack some of them."""
        await self._database.rows(
            "UPDATE hosted SET options = NULL, seats = NULL, seated = 0, seated_version = 0, waiting = true"
        )
        await self._database.rows("DELETE FROM live_tables")

    async def on_offer(self, player: str) -> OpenTables:
        return OpenTables(_listings(await self._database.rows(_ON_OFFER, player, player, SHOWN)))

    async def of_club(self, club: str, player: str) -> list[Listing]:
        return _listings(await self._database.rows(_OF_CLUB, player, player, club, SHOWN))


def _listings(rows: list[tuple[Any, ...]]) -> list[Listing]:
    return [
        Listing(table, game, options, Player(*host), free, friendly)
        for table, game, options, *host, free, friendly in rows
    ]
