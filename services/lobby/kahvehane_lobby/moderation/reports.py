"""Players' reports. One stays open until a moderator acts on the accused."""

from typing import Any

from kahvehane.api import Nothing
from kahvehane.api.moderation import Report
from kahvehane.api.social import Complaint
from kahvehane.ids import TableId
from kahvehane.log.streams import chat_subject
from kahvehane.messages import PlayerRequest
from kahvehane.playtime import wall_time
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane.text import clean_text
from kahvehane_lobby.people.players import PlayerDirectory
from kahvehane_lobby.people.sessions import lock_player
from kahvehane_lobby.social.chat import TableChat

MAX_OPEN_REPORTS = 20
LINES_ATTACHED = 50
PAGE = 10

_REPORT = """
    INSERT INTO reports (at, reporter, accused, table_id, reason, lines) VALUES (%s, %s, %s, %s, %s, %s)
    ON CONFLICT (accused, reporter, table_id) DO UPDATE SET
        reason = CASE WHEN strpos(reports.reason, excluded.reason) > 0 THEN reports.reason
                      ELSE left(reports.reason || ' / ' || excluded.reason, 1000) END,
        lines = (reports.lines || ARRAY(
            SELECT line FROM unnest(excluded.lines) AS line WHERE line <> ALL(reports.lines)
        ))[:100]
"""
_OPEN = "SELECT number, at, reporter, accused, table_id, reason, lines FROM reports"
_AFTER = f"{_OPEN} WHERE number > %s ORDER BY number LIMIT %s"
# Only the operator can act on a moderator, and the moderator must not learn who complained.
_FOR_MODERATORS = f"{_OPEN} WHERE accused NOT IN (SELECT id FROM players WHERE is_moderator)"
_FOR_MODERATORS_AFTER = f"{_FOR_MODERATORS} AND number > %s ORDER BY number LIMIT %s"
_ON_PLAYER = f"{_FOR_MODERATORS} AND accused = %s ORDER BY number DESC LIMIT %s"


class Reports:
    """Handlers for making and reading reports."""

    def __init__(self, database: Database, directory: PlayerDirectory, chat: TableChat) -> None:
        self._database = database
        self._directory = directory
        self._chat = chat

    async def report_player(self, call: PlayerRequest[Complaint]) -> Nothing:
        """What the accused said is copied, since chat expires: at the table, or else at any."""
        accused = await self._directory.one(call.body.player)
        reason = clean_text(call.body.reason)
        if accused.id == call.player:
            raise Refused("yourself", "a player cannot report themselves")
        table = str(TableId.parse(call.body.table)) if call.body.table else ""
        said = await self._chat.latest(chat_subject(table or "*", accused.id), LINES_ATTACHED)
        lines = [line.text or f"[{line.phrase}]" for line in said]
        async with self._database.transaction() as transaction:
            await lock_player(transaction, call.player)
            await transaction.rows(_REPORT, wall_time(), call.player, accused.id, table, reason, lines)
            [(made,)] = await transaction.rows(
                "SELECT count(*) FROM reports WHERE reporter = %s", call.player
            )
            if made > MAX_OPEN_REPORTS:
                raise Refused(
                    "too_many_reports", f"{MAX_OPEN_REPORTS} of your reports still wait for a moderator"
                )
        return Nothing()

    async def after(self, number: int) -> list[Report]:
        return await self._with_names(await self._database.rows(_AFTER, number, PAGE))

    async def for_moderators_after(self, number: int) -> list[Report]:
        return await self._with_names(await self._database.rows(_FOR_MODERATORS_AFTER, number, PAGE))

    async def on(self, player: str) -> list[Report]:
        return await self._with_names(await self._database.rows(_ON_PLAYER, player, PAGE))

    async def _with_names(self, rows: list[tuple[Any, ...]]) -> list[Report]:
        one = self._directory.one
        return [
            Report(number, at, await one(reporter), await one(accused), table or None, reason, lines)
            for number, at, reporter, accused, table, reason, lines in rows
        ]
