"""Players report, and an operator mutes, bans or pardons. That closes the reports on the player."""

from kahvehane.api import Nothing
from kahvehane.api.players import Player
from kahvehane.api.social import Complaint
from kahvehane.bus import Bus
from kahvehane.ids import TableId
from kahvehane.log.streams import chat_subject
from kahvehane.messages import PlayerRequest
from kahvehane.messages.lobby import Report, Sanction
from kahvehane.messages.tournaments import WITHDRAW_EVERYWHERE
from kahvehane.playtime import wall_time
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Batch, Database
from kahvehane.text import clean_text
from kahvehane_lobby.people.players import PlayerDirectory
from kahvehane_lobby.people.sessions import Sessions, lock_player
from kahvehane_lobby.social.chat import TableChat
from kahvehane_lobby.tables.withdrawing import withdraw_tables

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
_OPEN = """
    SELECT number, at, reporter, accused, table_id, reason, lines FROM reports WHERE number > %s
    ORDER BY number LIMIT %s
"""
_MUTE = "UPDATE players SET muted_until = coalesce(now() + %s * interval '1 day', 'infinity') WHERE id = %s"
_BAN = """
    UPDATE players SET banned_until = coalesce(now() + %s * interval '1 day', 'infinity'),
        ban_unfinished = true
    WHERE id = %s
"""
_PARDON = "UPDATE players SET muted_until = '-infinity', banned_until = '-infinity' WHERE id = %s"


class Moderation:
    """Handlers for reports and sanctions."""

    def __init__(
        self, database: Database, bus: Bus, directory: PlayerDirectory, sessions: Sessions, chat: TableChat
    ) -> None:
        self._database = database
        self._bus = bus
        self._directory = directory
        self._sessions = sessions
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
                    "too_many_reports", f"{MAX_OPEN_REPORTS} of your reports still wait for an operator"
                )
        return Nothing()

    async def reports(self, after: int) -> list[Report]:
        one = self._directory.one
        return [
            Report(number, at, await one(reporter), await one(accused), table or None, reason, lines)
            for number, at, reporter, accused, table, reason, lines in await self._database.rows(
                _OPEN, after, PAGE
            )
        ]

    async def sanction(self, call: Sanction) -> Player:
        player = await self._directory.by_id_or_name(call.player)
        measures: dict[str, Batch] = {
            "mute": (_MUTE, [(call.days, player.id)]),
            "ban": (_BAN, [(call.days, player.id)]),
            "pardon": (_PARDON, [(player.id,)]),
        }
        await self._sessions.revoke(
            player.id, measures[call.measure], ("DELETE FROM reports WHERE accused = %s", [(player.id,)])
        )
        if call.measure == "ban":
            await withdraw_tables(self._database, self._bus, player.id)
        return player

    async def finish_bans(self) -> None:
        """In the background, so that a ban needs no tournaments service at that moment."""
        for (player,) in await self._database.rows("SELECT id FROM players WHERE ban_unfinished"):
            await WITHDRAW_EVERYWHERE.ask(self._bus, player)
            await self._database.rows("UPDATE players SET ban_unfinished = false WHERE id = %s", player)
