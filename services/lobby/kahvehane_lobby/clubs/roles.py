"""Who is what in a club. A change to a club holds its row's lock."""

from kahvehane.api.clubs import Role
from kahvehane.bus import Bus
from kahvehane.news import announce
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database, Transaction

_ROLE = "SELECT role FROM club_members WHERE club = %s AND player = %s"
_PROMOTE_ELDEST = """
    UPDATE club_members SET role = 'admin' WHERE club = %s AND player = (
        SELECT player FROM club_members WHERE club = %s AND role <> 'applicant' ORDER BY role, since LIMIT 1
    ) RETURNING player
"""


def no_such_club() -> Refused:
    return Refused("no_such_club", "there is no club with this id, or its invitation link has been revoked")


async def role_in(source: Database | Transaction, club: str, player: str | None) -> Role | None:
    found = await source.rows(_ROLE, club, player) if club.isalnum() else []
    return found[0][0] if found else None


async def require_member(source: Database | Transaction, club: str, player: str) -> None:
    if await role_in(source, club, player) not in ("admin", "member"):
        raise Refused("members_only", "this is for the club's members")


async def lock_club(transaction: Transaction, club: str) -> None:
    if not await transaction.rows("SELECT 1 FROM clubs WHERE id = %s FOR NO KEY UPDATE", club):
        raise no_such_club()


async def lock_as_admin(transaction: Transaction, club: str, player: str) -> None:
    await lock_club(transaction, club)
    if await role_in(transaction, club, player) != "admin":
        raise Refused("admins_only", "this is for the club's admins")


async def leave_every_club(transaction: Transaction, player: str) -> None:
    """For an erasure. A club that loses its last admin gets its eldest member as one, or else closes."""
    for (club,) in await transaction.rows(
        "SELECT club FROM club_members WHERE player = %s ORDER BY club", player
    ):
        await transaction.rows("SELECT FROM clubs WHERE id = %s FOR NO KEY UPDATE", club)
        await transaction.rows("DELETE FROM club_members WHERE club = %s AND player = %s", club, player)
        if not await transaction.rows(_PROMOTE_ELDEST, club, club):
            await transaction.rows("DELETE FROM clubs WHERE id = %s", club)


async def tell_members(database: Database, bus: Bus, clubs: list[str]) -> None:
    query = "SELECT DISTINCT player FROM club_members WHERE club = ANY(%s)"
    for (player,) in await database.rows(query, clubs):
        await announce(bus, player, "community")
