"""What a club's admins tell its members."""

from kahvehane.contracts import Nothing, PlayerRequest, clubs
from kahvehane.contracts.clubs import Announcement, AnnouncementChange
from kahvehane.contracts.text import clean_lines
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.outbox import queue_notices, told_again, withdraw_notices
from kahvehane_lobby.accounts.sessions import require_not_muted
from kahvehane_lobby.clubs.roles import lock_as_admin

_LATEST_FIRST = """
    SELECT id, author, text, (1000 * extract(epoch FROM at))::bigint AS at FROM announcements
    WHERE club = %s ORDER BY announcements.at DESC
"""
_ADD = "INSERT INTO announcements VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING RETURNING id"
_DROP_OLD = """
    DELETE FROM announcements
    WHERE id IN (SELECT id FROM announcements WHERE club = %s ORDER BY at DESC OFFSET %s)
"""
_OTHER_MEMBERS = "SELECT player FROM club_members WHERE club = %s AND role <> 'applicant' AND player <> %s"


class ClubAnnouncements:
    """A member has one notice for a club's announcements, which each new one makes unread again."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @handles(clubs.ANNOUNCEMENTS)
    async def latest_first(self, club: str) -> list[Announcement]:
        return await self._database.objects(Announcement, _LATEST_FIRST, club)

    @handles(clubs.ANNOUNCE)
    async def announce(self, call: PlayerRequest[AnnouncementChange]) -> Nothing:
        change = call.body
        async with self._database.transaction() as transaction:
            await lock_as_admin(transaction, change.club, call.player)
            if change.text is None:
                await _delete(transaction, change)
                return Nothing()
            await require_not_muted(transaction, call.player)
            text = clean_lines(change.text, clubs.MAX_ANNOUNCEMENT_LENGTH)
            if await transaction.rows(_ADD, change.announcement, change.club, call.player, text):
                await transaction.rows(_DROP_OLD, change.club, clubs.ANNOUNCEMENTS_KEPT)
                members = await transaction.column(_OTHER_MEMBERS, change.club, call.player)
                notices = [told_again(clubs.ANNOUNCED.to(each, change.club)) for each in members]
                await transaction.write(queue_notices(f"announcement/{change.club}", notices))
        return Nothing()


async def _delete(transaction: Transaction, change: AnnouncementChange) -> None:
    if (await transaction.column(_LATEST_FIRST, change.club))[:1] == [change.announcement]:
        await transaction.write(withdraw_notices(f"announcement/{change.club}"))
    await transaction.rows(
        "DELETE FROM announcements WHERE id = %s AND club = %s", change.announcement, change.club
    )
