"""The list of open tables, kept from lifecycle events."""

from collections.abc import Sequence

from psycopg.types.json import Jsonb

from kahvehane.api.players import Player
from kahvehane.api.tables import Listing, OpenTables
from kahvehane.log.consumer import Delivery
from kahvehane.messages import Nothing
from kahvehane.runtime.database import Database
from kahvehane.table.events import Ended, Filled, Opened, Seated

SHOWN = 50

_ON_OFFER = """
    SELECT table_id, game, options, players.id, players.name, seats - seated
    FROM hosted JOIN players ON players.id = host
    WHERE waiting AND listed AND seats IS NOT NULL
    ORDER BY hosted.created_at DESC LIMIT %s
"""


class Listings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def follow(self, batch: Sequence[Delivery]) -> None:
        """Each column only ever moves one way, so neither order nor repeats matter."""
        events = [(commit.table, event) for commit, events in batch for event in events]
        await self._database.write(
            (
                "UPDATE hosted SET options = %s, seats = %s WHERE table_id = %s",
                [
                    (Jsonb(e.setup.options), e.setup.seats, table)
                    for table, e in events
                    if isinstance(e, Opened)
                ],
            ),
            (
                "UPDATE hosted SET seated = greatest(seated, %s) WHERE table_id = %s",
                [(e.seat + 1, table) for table, e in events if isinstance(e, Seated)],
            ),
            (
                "UPDATE hosted SET waiting = false WHERE table_id = %s AND waiting",
                [(table,) for table, e in events if isinstance(e, Filled | Ended)],
            ),
        )

    async def on_offer(self, _call: Nothing) -> OpenTables:
        rows = await self._database.rows(_ON_OFFER, SHOWN)
        return OpenTables(
            [
                Listing(table, game, options, Player(host, name), free)
                for table, game, options, host, name, free in rows
            ]
        )
