"""Players' reports. One stays open until a moderator chooses to close it."""

from datetime import timedelta
from typing import Any

from kahvehane.contracts import Nothing, PlayerRequest
from kahvehane.contracts.accounts import YOURSELF
from kahvehane.contracts.moderation import (
    MAX_OPEN_REPORTS,
    NO_SUCH_REPORT,
    TOO_MANY_REPORTS,
    ActRequest,
    Complaint,
    HandledReport,
    Report,
    ReportQuery,
)
from kahvehane.contracts.text import clean_text
from kahvehane.log.playtime import wall_time
from kahvehane.log.streams import chat_subject
from kahvehane.runtime.database import Database, Transaction
from kahvehane.table.ids import TableId
from kahvehane.table.timing import milliseconds
from kahvehane_lobby.people.players import PlayerDirectory
from kahvehane_lobby.people.sessions import lock_player
from kahvehane_lobby.social.chat import TableChat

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
    WHERE accused = %s AND closed_at IS NULL AND (%s OR number = ANY(%s)) RETURNING number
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
    SELECT closed_by, closed_at, accused, reason, reply, seen FROM reports
    WHERE reporter = %s AND closed_at IS NOT NULL ORDER BY closed_by DESC, number LIMIT %s
"""
_SPENT = "closed_at < %s OR reporter IN (SELECT id FROM players WHERE name = '' AND erased_at < now() - %s)"


async def close_reports(transaction: Transaction, call: ActRequest, accused: str, act: int) -> None:
    is_dismissal = call.measure == "dismiss"
    closes_all = is_dismissal and call.reports is None
    reply = clean_text(call.reply) if call.reply.strip() else ""
    closed = await transaction.rows(_CLOSE, wall_time(), act, reply, accused, closes_all, call.reports or [])
    if is_dismissal and not (closed or closes_all):
        raise NO_SUCH_REPORT()


class Reports:
    """Handlers for making and reading reports."""

    def __init__(
        self, database: Database, directory: PlayerDirectory, chat: TableChat, kept_days: int
    ) -> None:
        self._kept_for = timedelta(days=kept_days)
        self._database = database
        self._directory = directory
        self._chat = chat

    async def report_player(self, call: PlayerRequest[Complaint]) -> Nothing:
        """What the accused said is copied, since chat expires: at the table, or else at any."""
        accused = await self._directory.one(call.body.player)
        reason = clean_text(call.body.reason)
        if accused.id == call.player:
            raise YOURSELF("a player cannot report themselves")
        table = str(TableId.parse(call.body.table)) if call.body.table else ""
        said = await self._chat.latest(chat_subject(table or "*", accused.id), LINES_ATTACHED)
        lines = [line.text or f"[{line.phrase}]" for line in said]
        async with self._database.transaction() as transaction:
            await lock_player(transaction, call.player)
            await transaction.rows(_REPORT, wall_time(), call.player, accused.id, table, reason, lines)
            [(made,)] = await transaction.rows(
                "SELECT count(*) FROM reports WHERE reporter = %s AND closed_at IS NULL", call.player
            )
            if made > MAX_OPEN_REPORTS:
                raise TOO_MANY_REPORTS()
        return Nothing()

    async def after(self, call: ReportQuery) -> list[Report]:
        return await self._with_names(await self._database.rows(_AFTER, call.closed, call.after, PAGE))

    async def for_moderators_after(self, number: int) -> list[Report]:
        return await self._with_names(await self._database.rows(_FOR_MODERATORS_AFTER, False, number, PAGE))

    async def on(self, player: str, closed: bool) -> list[Report]:
        most = PAGE if closed else SHOWN_OF_A_PLAYER
        return await self._with_names(await self._database.rows(_ON_PLAYER, closed, player, most))

    async def handled_for(self, reporter: str) -> list[HandledReport]:
        return [
            HandledReport(act, at, await self._directory.one(accused), reason, reply, seen)
            for act, at, accused, reason, reply, seen in await self._database.rows(
                _HANDLED, reporter, MAX_OPEN_REPORTS
            )
        ]

    async def prune(self) -> None:
        oldest = wall_time() - milliseconds(self._kept_for.total_seconds())
        await self._database.prune("reports", _SPENT, oldest, self._kept_for)

    async def _with_names(self, rows: list[tuple[Any, ...]]) -> list[Report]:
        one = self._directory.one
        return [
            Report(
                number, at, await one(reporter), await one(accused), table or None, reason, lines, *closing
            )
            for number, at, reporter, accused, table, reason, lines, *closing in rows
        ]
