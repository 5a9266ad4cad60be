"""Players' reports. One stays open until a moderator chooses to close it."""

from typing import Any

from kahvehane.contracts import Nothing, PlayerRequest, moderation
from kahvehane.contracts.accounts import YOURSELF
from kahvehane.contracts.moderation import ActRequest, Complaint, HandledReport, Report, ReportQuery
from kahvehane.contracts.text import clean_text
from kahvehane.log.playtime import wall_time
from kahvehane.log.streams import chat_subject
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.outbox import queue_notices
from kahvehane.table.ids import TableId
from kahvehane_lobby.accounts.players import PlayerDirectory
from kahvehane_lobby.accounts.sessions import lock_player
from kahvehane_lobby.chat.log import ChatLog

LINES_ATTACHED = 50
PAGE = 10
SHOWN_OF_A_PLAYER = 50

# An open report that is added to gets a new number, so that an act on the old one does not close it unread.
_REPORT = """
    INSERT INTO reports (at, reporter, accused, table_id, reason, lines) VALUES (%s, %s, %s, %s, %s, %s)
    ON CONFLICT (accused, reporter, table_id) WHERE closed_at IS NULL DO UPDATE SET
        number = DEFAULT,
        reason = CASE WHEN strpos(reports.reason, excluded.reason) > 0 THEN reports.reason
                      ELSE left(reports.reason || ' / ' || excluded.reason, 1000) END,
        lines = (reports.lines || ARRAY(
            SELECT line FROM unnest(excluded.lines) AS line WHERE line <> ALL(reports.lines)
        ))[:100]
    WHERE (strpos(reports.reason, excluded.reason) = 0 AND length(reports.reason) < 1000)
       OR (NOT excluded.lines <@ reports.lines AND cardinality(reports.lines) < 100)
"""
_CLOSE = """
    UPDATE reports SET closed_at = %s, closed_by = %s, reply = %s
    WHERE accused = %s AND closed_at IS NULL AND (%s OR number = ANY(%s)) RETURNING reporter
"""
_REPORTS = """
    SELECT number, at, reporter, accused, table_id, reason, lines, closed_at, reply FROM reports
    WHERE (closed_at IS NOT NULL) = %s
"""
_AFTER = f"{_REPORTS} AND number > %s ORDER BY number LIMIT %s"
# Only the operator can act on a moderator, and the moderator must not learn who complained.
_FOR_MODERATORS = f"{_REPORTS} AND accused NOT IN (SELECT id FROM players WHERE is_moderator)"
_FOR_MODERATORS_AFTER = f"{_FOR_MODERATORS} AND number > %s ORDER BY number LIMIT %s"
_ON_PLAYER = f"{_FOR_MODERATORS} AND accused = %s ORDER BY number DESC LIMIT %s"
_HANDLED = """
    SELECT closed_by, closed_at, accused, reason, reply FROM reports
    WHERE reporter = %s AND closed_at IS NOT NULL ORDER BY closed_by DESC, number LIMIT %s
"""


async def close_reports(transaction: Transaction, call: ActRequest, accused: str, act: int) -> None:
    is_dismissal = call.measure == "dismiss"
    closes_all = is_dismissal and call.reports is None
    reply = clean_text(call.reply) if call.reply.strip() else ""
    reporters = await transaction.column(
        _CLOSE, wall_time(), act, reply, accused, closes_all, call.reports or []
    )
    if is_dismissal and not (reporters or closes_all):
        raise moderation.NO_SUCH_REPORT()
    if notices := [moderation.REPORT_HANDLED.to(each, str(act), others=[accused]) for each in set(reporters)]:
        await transaction.write(queue_notices(f"{moderation.REPORT_HANDLED.name}/{act}", notices))


class Reports:
    """Handlers for making and reading reports."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._directory = PlayerDirectory(database)
        self._chat = ChatLog(bus)

    @handles(moderation.REPORT_PLAYER)
    async def report_player(self, call: PlayerRequest[Complaint]) -> Nothing:
        """What the accused said is copied, since chat expires: at the table, or else at any."""
        accused = await self._directory.one(call.body.player)
        reason = clean_text(call.body.reason)
        if accused.id == call.player:
            raise YOURSELF("a player cannot report themselves")
        table = str(TableId.parse(call.body.table)) if call.body.table else ""
        said = [each async for _, each in self._chat.read(chat_subject(table or "*", accused.id), after=0)]
        lines = [each.text or f"[{each.phrase}]" for each in said[-LINES_ATTACHED:]]
        async with self._database.transaction() as transaction:
            await lock_player(transaction, call.player)
            await transaction.rows(_REPORT, wall_time(), call.player, accused.id, table, reason, lines)
            [made] = await transaction.column(
                "SELECT count(*) FROM reports WHERE reporter = %s AND closed_at IS NULL", call.player
            )
            if made > moderation.MAX_OPEN_REPORTS:
                raise moderation.TOO_MANY_REPORTS()
        return Nothing()

    @handles(moderation.REPORTS)
    async def after(self, call: ReportQuery) -> list[Report]:
        return await self._with_names(await self._database.rows(_AFTER, call.closed, call.after, PAGE))

    @handles(moderation.MODERATORS_REPORTS)
    async def for_moderators_after(self, number: int) -> list[Report]:
        return await self._with_names(await self._database.rows(_FOR_MODERATORS_AFTER, False, number, PAGE))

    async def on(self, player: str, closed: bool) -> list[Report]:
        most = PAGE if closed else SHOWN_OF_A_PLAYER
        return await self._with_names(await self._database.rows(_ON_PLAYER, closed, player, most))

    async def handled_for(self, reporter: str) -> list[HandledReport]:
        return [
            HandledReport(act, at, await self._directory.one(accused), reason, reply)
            for act, at, accused, reason, reply in await self._database.rows(
                _HANDLED, reporter, moderation.MAX_OPEN_REPORTS
            )
        ]

    async def _with_names(self, rows: list[tuple[Any, ...]]) -> list[Report]:
        one = self._directory.one
        return [
            Report(
                number, at, await one(reporter), await one(accused), table or None, reason, lines, *closing
            )
            for number, at, reporter, accused, table, reason, lines, *closing in rows
        ]
