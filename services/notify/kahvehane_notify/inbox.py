"""A player's own notices, and which kinds they want."""

from kahvehane.contracts import Nothing, PlayerRequest, inbox
from kahvehane.contracts.inbox import Inbox, Notice, Reading, Wanted, notice_kinds
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import announce
from kahvehane.messaging.refusals import MALFORMED
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Batch, Database
from kahvehane.table.ids import TableId

SHOWN = 100

_OPTIONAL = [kind.name for kind in notice_kinds().values() if kind.is_optional]
_TABLE_KINDS = ", ".join(f"'{kind.name}'" for kind in notice_kinds().values() if kind.subject == "table")
NOTICE_COLUMNS = f"""
    id, kind, subject, others, partner, "case", verdict, reason, at, read,
    CASE WHEN kind IN ({_TABLE_KINDS}) THEN subject END AS "table"
"""
_NEWEST = f"SELECT {NOTICE_COLUMNS} FROM notices WHERE player = %s ORDER BY read, at DESC, id DESC LIMIT %s"
_OF_KINDS = f"SELECT {NOTICE_COLUMNS} FROM notices WHERE player = %s AND kind = ANY(%s) ORDER BY id"
_UNREAD = "SELECT count(*) FROM notices WHERE player = %s AND NOT read"
_READ = """
    UPDATE notices SET read = true
    WHERE player = %(player)s AND NOT read AND (%(ids)s::bigint[] IS NULL OR id = ANY(%(ids)s))
"""
_SEE_ENDING = """
    INSERT INTO seen_endings VALUES (%s, %s)
    ON CONFLICT (player) DO UPDATE SET table_id = excluded.table_id, at = now()
"""
_READ_ENDING = """
    UPDATE notices SET read = true WHERE player = %s AND topic = %s AND kind = 'ended' AND NOT read
    RETURNING id
"""


class Inboxes:
    """Handlers for reading an inbox and changing its settings."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    @handles(inbox.INBOX)
    async def of(self, player: str) -> Inbox:
        notices = await self._database.objects(Notice, _NEWEST, player, SHOWN)
        unread = sum(not each.read for each in notices)
        if unread == SHOWN:
            [unread] = await self._database.column(_UNREAD, player)
        return Inbox(unread, notices)

    @handles(inbox.NOTICES_OF_KINDS)
    async def of_kinds(self, call: PlayerRequest[list[str]]) -> list[Notice]:
        return await self._database.objects(Notice, _OF_KINDS, call.player, call.body)

    @handles(inbox.READERS)
    async def readers(self, topics: list[str]) -> set[tuple[str, str]]:
        return set(
            await self._database.rows(
                "SELECT topic, player FROM notices WHERE topic = ANY(%s) AND read", topics
            )
        )

    @handles(inbox.MARK_READ)
    async def mark_read(self, call: PlayerRequest[Reading]) -> Nothing:
        if call.body.table is not None:
            return await self._read_ending(call.player, str(TableId.parse(call.body.table)))
        return await self._change(call.player, (_READ, [{"player": call.player, "ids": call.body.notices}]))

    @handles(inbox.NOTIFICATION_SETTINGS)
    async def wanted(self, player: str) -> Wanted:
        unwanted = await self._database.column("SELECT kind FROM unwanted WHERE player = %s", player)
        return {kind: kind not in unwanted for kind in _OPTIONAL}

    @handles(inbox.SET_NOTIFICATION_SETTINGS)
    async def want(self, call: PlayerRequest[Wanted]) -> Wanted:
        if not call.body.keys() <= set(_OPTIONAL):
            raise MALFORMED(f"the kinds that can be turned off are: {', '.join(_OPTIONAL)}")
        unwanted = [(call.player, kind) for kind, wanted in call.body.items() if not wanted]
        await self._database.write(
            ("DELETE FROM unwanted WHERE player = %s", [(call.player,)]),
            ("INSERT INTO unwanted VALUES (%s, %s) ON CONFLICT DO NOTHING", unwanted),
        )
        return dict.fromkeys(_OPTIONAL, True) | call.body

    @handles(inbox.FORGET)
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
