"""A player's own notices, and which kinds they want."""

from msgspec.structs import asdict

from kahvehane.contracts import Nothing, PlayerRequest
from kahvehane.contracts.inbox import Inbox, Notice, Reading, Wanted
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import announce
from kahvehane.runtime.database import Batch, Database
from kahvehane.table.ids import TableId

SHOWN = 100
PAGE = 500

_NOTICES = """
    SELECT kind, table_id, others, verdict, at, read, reason, count(*) FILTER (WHERE NOT read) OVER ()
    FROM notices WHERE player = %s ORDER BY read, at DESC, id DESC LIMIT %s
"""
_ALL_NOTICES = """
    SELECT kind, table_id, others, verdict, at, read, reason FROM notices WHERE player = %s
    ORDER BY id
"""
_SEE_ENDING = """
    INSERT INTO seen_endings VALUES (%s, %s)
    ON CONFLICT (player) DO UPDATE SET table_id = excluded.table_id, at = now()
"""
_READ_ENDING = """
    UPDATE notices SET read = true WHERE player = %s AND table_id = %s AND kind = 'ended' AND NOT read
    RETURNING id
"""


class Inboxes:
    """Handlers for reading an inbox and changing its settings."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    async def of(self, player: str) -> Inbox:
        rows = await self._database.rows(_NOTICES, player, SHOWN)
        return Inbox(rows[0][-1] if rows else 0, [Notice(*row[:-1]) for row in rows])

    async def all_of(self, player: str) -> list[Notice]:
        return [Notice(*row) for row in await self._database.rows(_ALL_NOTICES, player)]

    async def mark_read(self, call: PlayerRequest[Reading]) -> Nothing:
        if call.body.table is not None:
            return await self._read_ending(call.player, str(TableId.parse(call.body.table)))
        return await self._change(
            call.player,
            ("UPDATE notices SET read = true WHERE player = %s AND NOT read", [(call.player,)]),
        )

    async def wanted(self, player: str) -> Wanted:
        unwanted = await self._database.rows("SELECT kind FROM unwanted WHERE player = %s", player)
        return Wanted(**{kind: False for (kind,) in unwanted})

    async def want(self, call: PlayerRequest[Wanted]) -> Wanted:
        unwanted = [(call.player, kind) for kind, wanted in asdict(call.body).items() if not wanted]
        await self._database.write(
            ("DELETE FROM unwanted WHERE player = %s", [(call.player,)]),
            ("INSERT INTO unwanted VALUES (%s, %s) ON CONFLICT DO NOTHING", unwanted),
        )
        return call.body

    async def forget(self, player: str) -> Nothing:
        return await self._change(
            player,
            ("DELETE FROM notices WHERE player = %s", [(player,)]),
            ("DELETE FROM unwanted WHERE player = %s", [(player,)]),
            ("DELETE FROM seen_endings WHERE player = %s", [(player,)]),
            ("DELETE FROM subscriptions WHERE player = %s", [(player,)]),
        )

    async def _read_ending(self, player: str, table: str) -> Nothing:
        await self._database.rows(_SEE_ENDING, player, table)
        if await self._database.rows(_READ_ENDING, player, table):
            await announce(self._bus, player, "inbox")
        return Nothing()

    async def _change(self, player: str, *changes: Batch) -> Nothing:
        await self._database.write(*changes)
        await announce(self._bus, player, "inbox")
        return Nothing()
