"""The list of open tables, kept from lifecycle events."""

from collections.abc import Sequence

from psycopg.types.json import Jsonb

from kahvehane.api.players import Player
from kahvehane.api.tables import Listing, OpenTables
from kahvehane.bus import Bus
from kahvehane.log.consumer import Delivery
from kahvehane.news import EVERYONE, announce
from kahvehane.runtime.database import Database
from kahvehane.table.events import Ended, Filled, Opened, Seated

SHOWN = 50

_ON_OFFER = """
    SELECT table_id, game, options, id, name, registered_at IS NOT NULL, seats - seated, friendly
    FROM hosted JOIN players ON id = host
    WHERE waiting AND listed AND seats IS NOT NULL AND name <> '' AND banned_until < now()
      AND NOT EXISTS (SELECT FROM blocks WHERE (player, blocked) IN ((host, %s), (%s, host)))
    ORDER BY hosted.created_at DESC LIMIT %s
"""


class Listings:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    async def follow(self, batch: Sequence[Delivery]) -> None:
        """Each column only ever moves one way, so neither order nor repeats matter."""
        opened, seated, closed = [], [], []
        for commit, events in batch:
            for event in events:
                if isinstance(event, Opened):
                    opened.append(
                        (Jsonb(event.setup.options), event.setup.friendly, event.setup.seats, commit.table)
                    )
                elif isinstance(event, Seated):
                    seated.append((event.seat + 1, commit.table))
                elif isinstance(event, Filled | Ended):
                    closed.append((commit.table,))
        await self._database.write(
            ("UPDATE hosted SET options = %s, friendly = %s, seats = %s WHERE table_id = %s", opened),
            ("UPDATE hosted SET seated = greatest(seated, %s) WHERE table_id = %s", seated),
            ("UPDATE hosted SET waiting = false WHERE table_id = %s AND waiting", closed),
        )
        changed = [row[-1] for row in (*seated, *closed)]
        if changed and await self._database.rows(
            "SELECT 1 FROM hosted WHERE listed AND table_id = ANY(%s)", changed
        ):
            await announce(self._bus, EVERYONE, "open_tables")

    async def forget(self) -> None:
        """All that was learned from events, before following a log that may lack some of them."""
        await self._database.rows(
            "UPDATE hosted SET options = NULL, seats = NULL, seated = 0, waiting = true"
        )

    async def on_offer(self, player: str) -> OpenTables:
        rows = await self._database.rows(_ON_OFFER, player, player, SHOWN)
        return OpenTables(
            [
                Listing(table, game, options, Player(*host), free, friendly)
                for table, game, options, *host, free, friendly in rows
            ]
        )
