"""Finding clubs, and what a player may know of one."""

from msgspec.structs import replace

from kahvehane.api.clubs import Club, Clubs, ClubSummary, Member
from kahvehane.api.players import Player
from kahvehane.messages.community import ClubQuery, ClubView, Search
from kahvehane.runtime.database import Database
from kahvehane_lobby.clubs.roles import no_such_club
from kahvehane_lobby.people.names import search_key_of
from kahvehane_lobby.people.sessions import PLAYER_COLUMNS
from kahvehane_lobby.tables.listings import Listings

SHOWN = 50

_SUMMARY = """
    id, name, description, joining,
    (SELECT count(*) FROM club_members WHERE club = id AND role <> 'applicant') AS size, mine.role
    FROM clubs LEFT JOIN club_members AS mine ON mine.club = id AND mine.player = %s
"""
_FIND = f"""
    SELECT {_SUMMARY} WHERE (joining <> 'invitation' OR mine.role IS NOT NULL) AND strpos(name_key, %s) > 0
    ORDER BY mine.role IS NULL, size DESC, name_key LIMIT %s
"""
_MEMBERS = f"""
    SELECT {PLAYER_COLUMNS}, role, appear_offline FROM club_members JOIN players ON id = player
    WHERE club = %s AND (role <> 'applicant' OR %s) ORDER BY role, name_key
"""


class ClubQueries:
    """Handlers that read clubs."""

    def __init__(self, database: Database, listings: Listings) -> None:
        self._database = database
        self._listings = listings

    async def find(self, call: Search) -> Clubs:
        rows = await self._database.rows(_FIND, call.asker, search_key_of(call.text), SHOWN)
        return Clubs([ClubSummary(*row) for row in rows])

    async def club(self, call: ClubQuery) -> ClubView:
        found = await self._database.rows(
            f"SELECT invitation, {_SUMMARY} WHERE id = %s", call.asker, call.club
        )
        if not found:
            raise no_such_club()
        [(invitation, *summary)] = found
        club = Club(*summary)
        is_invited = invitation and invitation == call.invitation
        if club.joining == "invitation" and not (club.my_role or is_invited):
            raise no_such_club()
        if not call.asker or club.my_role not in ("admin", "member"):
            return ClubView(club, set())
        is_admin = club.my_role == "admin"
        rows = await self._database.rows(_MEMBERS, call.club, is_admin)
        whole = replace(
            club,
            members=[Member(Player(*player), role) for *player, role, _ in rows],
            tables=await self._listings.of_club(call.club, call.asker),
            invitation=invitation if is_admin else None,
        )
        return ClubView(
            whole, {player for player, *_, role, is_hidden in rows if is_hidden or role == "applicant"}
        )
