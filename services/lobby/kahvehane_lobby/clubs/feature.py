from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.service import Service
from kahvehane_lobby.clubs.announcements import ClubAnnouncements
from kahvehane_lobby.clubs.changes import ClubChanges
from kahvehane_lobby.clubs.leaving import leave_every_club, replace_banned_admins
from kahvehane_lobby.clubs.queries import ClubQueries
from kahvehane_lobby.feature import FINISH_EVERY, Feature, list_of

EXPORT = {
    "clubs": list_of("SELECT club, role, since FROM club_members WHERE player = id"),
    "expelled_from": "ARRAY(SELECT club FROM club_expulsions WHERE player = id)",
    "announcements": list_of("SELECT club, text, at FROM announcements WHERE author = players.id"),
}
_TITLES = """
    SELECT id, CASE
        WHEN joining <> 'invitation' THEN name
        WHEN EXISTS (SELECT FROM club_members WHERE club = id AND player = reader AND role <> 'applicant')
            THEN name
        ELSE (SELECT club_name FROM club_expulsions WHERE club = id AND player = reader)
    END AS name
    FROM clubs, asker WHERE NOT hidden
"""


async def serve(service: Service, database: Database) -> None:
    await service.serve_all(
        ClubQueries(database), ClubChanges(database, service.bus), ClubAnnouncements(database)
    )
    service.every(FINISH_EVERY, lambda: replace_banned_admins(database))


async def erase(transaction: Transaction, player: str) -> None:
    await leave_every_club(transaction, player)
    await transaction.rows("DELETE FROM club_expulsions WHERE player = %s", player)
    await transaction.rows("DELETE FROM announcements WHERE author = %s", player)


FEATURE = Feature(serve, EXPORT, erase, titles=_TITLES)
