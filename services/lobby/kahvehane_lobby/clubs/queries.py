"""Finding clubs, and what a player may know of one."""

from msgspec.structs import replace

from kahvehane.contracts import Search, clubs
from kahvehane.contracts.accounts import NO_SESSION, Player
from kahvehane.contracts.clubs import Club, ClubQuery, Clubs, ClubStanding, ClubSummary, ClubView, Member
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane_lobby.accounts.names import PLAIN_NAME, search_key_of
from kahvehane_lobby.accounts.sessions import PLAYER_COLUMNS
from kahvehane_lobby.clubs.roles import IS_PRIVATE, club_of_table, standings_in

SHOWN = 50

_SUMMARY = """
    id, name, description, joining,
    (SELECT count(*) FROM club_members WHERE club = id AND role <> 'applicant') AS size,
    mine.role AS my_role, hidden
    FROM clubs LEFT JOIN club_members AS mine ON mine.club = id AND mine.player = %s
"""
_FIND = f"""
    SELECT {_SUMMARY}
    WHERE (NOT {IS_PRIVATE} OR mine.role IN ('admin', 'member') OR %s) AND strpos(name_key, %s) > 0
    ORDER BY mine.role IS NULL, size DESC, name_key LIMIT %s
"""
_MEMBERS = f"""
    SELECT {PLAYER_COLUMNS}, role, appear_offline FROM club_members JOIN players ON id = player
    WHERE club = %s AND (role <> 'applicant' OR %s) AND strpos(coalesce({PLAIN_NAME}, ''), %s) > 0
    ORDER BY role, name_key
"""


class ClubQueries:
    """Handlers that read clubs."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @handles(clubs.FIND_CLUBS)
    async def find(self, call: Search) -> Clubs:
        text = search_key_of(call.text)
        return Clubs(
            await self._database.objects(ClubSummary, _FIND, call.asker, call.for_moderator, text, SHOWN)
        )

    @handles(clubs.CLUB)
    async def club(self, call: ClubQuery) -> ClubView:
        found = await self._database.rows(
            f"SELECT invitation, {_SUMMARY} WHERE id = %s", call.asker, call.club
        )
        if not found:
            raise clubs.NO_SUCH_CLUB()
        [(invitation, *summary)] = found
        club = Club(*summary)
        is_invited = invitation and invitation == call.invitation
        is_inside = call.for_moderator or club.my_role in ("admin", "member")
        if (club.joining == "invitation" or club.hidden) and not (is_inside or is_invited):
            raise clubs.NO_SUCH_CLUB() if call.asker else NO_SESSION()
        if not (call.asker and is_inside):
            return ClubView(club, set())
        is_admin = club.my_role == "admin"
        rows = await self._database.rows(_MEMBERS, call.club, is_admin, search_key_of(call.member))
        whole = replace(
            club,
            members=[Member(Player(*player), role) for *player, role, _ in rows],
            invitation=invitation if is_admin else None,
        )
        return ClubView(
            whole,
            {player for player, *_, role, is_hidden in rows if is_hidden or role == "applicant"},
            is_inside=True,
        )

    @handles(clubs.CLUBS_OF)
    async def clubs_of(self, player: str) -> list[str]:
        query = "SELECT club FROM club_members WHERE player = %s AND role <> 'applicant'"
        return await self._database.column(query, player)

    @handles(clubs.STANDING)
    async def standing(self, call: ClubQuery) -> ClubStanding:
        return (await standings_in(self._database, [call.club], call.asker))[call.club]

    @handles(clubs.CLUB_OF_TABLE)
    async def club_of_table(self, table: str) -> str:
        return await club_of_table(self._database, table) or ""
