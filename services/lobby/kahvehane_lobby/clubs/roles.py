"""Who is what in a club. A change to a club holds its row's lock."""

from kahvehane.contracts.clubs import ADMINS_ONLY, MEMBERS_ONLY, NO_SUCH_CLUB, ClubStanding, Role
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import announce
from kahvehane.runtime.database import Database, Queries, Transaction

IS_PRIVATE = "(joining = 'invitation' OR clubs.hidden)"

_ROLE = "SELECT role FROM club_members WHERE club = %s AND player = %s"
_STANDINGS = f"""
    SELECT id, {IS_PRIVATE}, role FROM clubs LEFT JOIN club_members ON club = id AND player = %s
    WHERE id = ANY(%s)
"""
_CLOSED = ClubStanding(is_private=True, role=None, is_closed=True)


async def role_in(source: Queries, club: str, player: str | None) -> Role | None:
    found = await source.column(_ROLE, club, player) if club.isalnum() else []
    return found[0] if found else None


async def standings_in(database: Database, clubs: list[str], player: str | None) -> dict[str, ClubStanding]:
    """What a closed club had is private."""
    rows = await database.rows(_STANDINGS, player, clubs) if clubs else []
    found = {club: ClubStanding(is_private, role) for club, is_private, role in rows}
    return dict.fromkeys(clubs, _CLOSED) | found


async def club_of_table(database: Database, table: str) -> str | None:
    found = await database.column("SELECT club FROM club_tables WHERE table_id = %s", table)
    return found[0] if found else None


async def require_member(source: Queries, club: str, player: str) -> None:
    if await role_in(source, club, player) not in ("admin", "member"):
        raise MEMBERS_ONLY()


async def lock_club(transaction: Transaction, club: str) -> None:
    if not await transaction.rows("SELECT 1 FROM clubs WHERE id = %s FOR NO KEY UPDATE", club):
        raise NO_SUCH_CLUB()


async def lock_as_admin(transaction: Transaction, club: str, player: str) -> None:
    await lock_club(transaction, club)
    if await role_in(transaction, club, player) != "admin":
        raise ADMINS_ONLY()


async def tell_members(database: Database, bus: Bus, clubs: list[str]) -> None:
    query = "SELECT DISTINCT player FROM club_members WHERE club = ANY(%s)"
    for player in await database.column(query, clubs):
        await announce(bus, player, "community")
