"""Losing a place in a club, by any way, and all that goes with it. The caller holds the club's lock."""

from kahvehane.contracts.clubs import EXPELLED
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.outbox import queue_notices, withdraw_notices
from kahvehane_lobby.clubs.roles import role_in
from kahvehane_lobby.departures.standing import departure

_ACTIVE_MEMBERS = """
    SELECT player, role FROM club_members JOIN players ON id = player
    WHERE club = %s AND role <> 'applicant' AND banned_until < now() ORDER BY role, since
"""
_BANNED_ADMINS = """
    SELECT player FROM club_members JOIN players ON id = player
    WHERE club = %s AND role = 'admin' AND banned_until > now()
"""
_WITH_A_BANNED_ADMIN = """
    SELECT DISTINCT club FROM club_members JOIN players ON id = player
    WHERE role = 'admin' AND banned_until > now() AND banned_until > '-infinity'
"""
_SET_ROLE = "UPDATE club_members SET role = %s WHERE club = %s AND player = %s"
_END_TELEVISION = """
    UPDATE tournaments SET television = NULL, television_by = NULL WHERE club = %s AND television IS NOT NULL
"""
_NOTE_EXPULSION = """
    INSERT INTO club_expulsions (club, player, club_name) SELECT id, %s, name FROM clubs WHERE id = %s
    ON CONFLICT (club, player) DO UPDATE SET club_name = excluded.club_name
"""
_END_TOURNAMENTS = "UPDATE tournaments SET name = '', is_closing = true WHERE club = %s"
_FORGET_REASONS = "DELETE FROM tournament_reasons USING tournaments WHERE tournament = id AND club = %s"


async def remove_member(transaction: Transaction, club: str, player: str, is_expelled: bool = False) -> None:
    role = await role_in(transaction, club, player)
    await transaction.rows("DELETE FROM club_members WHERE club = %s AND player = %s", club, player)
    if role in (None, "applicant"):
        return
    await transaction.write(departure(player, club))
    if role == "admin":
        await revoke_links(transaction, club)
    if is_expelled:
        await transaction.rows("UPDATE clubs SET invitation = NULL WHERE id = %s", club)
        await transaction.rows(_NOTE_EXPULSION, player, club)
        await transaction.write(queue_notices(f"expelled/{club}/{player}", [EXPELLED.to(player, club)]))


async def revoke_links(transaction: Transaction, club: str) -> None:
    """Every admin knows the club's links, so they end when one stops being an admin."""
    await transaction.rows("UPDATE clubs SET invitation = NULL WHERE id = %s", club)
    await transaction.rows(_END_TELEVISION, club)
    await transaction.rows("UPDATE seasons SET television = NULL WHERE club = %s", club)


async def close_club(transaction: Transaction, club: str) -> None:
    for player in await transaction.column("SELECT player FROM club_members WHERE club = %s", club):
        await transaction.write(departure(player, club))
    await revoke_links(transaction, club)
    await transaction.rows(_FORGET_REASONS, club)
    await transaction.rows(_END_TOURNAMENTS, club)
    await transaction.rows("DELETE FROM named_players WHERE owner = %s", club)
    await transaction.write(withdraw_notices(f"announcement/{club}"))
    await transaction.rows("DELETE FROM clubs WHERE id = %s", club)


async def has_active_admin(transaction: Transaction, club: str) -> bool:
    return any(role == "admin" for _, role in await transaction.rows(f"{_ACTIVE_MEMBERS} LIMIT 1", club))


async def leave_every_club(transaction: Transaction, player: str) -> None:
    """For an erasure."""
    for club in await _lock_clubs_of(transaction, player):
        await remove_member(transaction, club, player)
        await _find_an_admin(transaction, club)


async def step_down_everywhere(transaction: Transaction, player: str) -> None:
    """For a ban. They stay a member, for when it ends."""
    for club in await _lock_clubs_of(transaction, player):
        role = await role_in(transaction, club, player)
        if role == "applicant":
            await remove_member(transaction, club, player)
        elif role == "admin":
            await revoke_links(transaction, club)
            await _find_an_admin(transaction, club)


async def replace_banned_admins(database: Database) -> None:
    """In a club whose members were all banned, the first whose ban ends takes over."""
    for club in await database.column(_WITH_A_BANNED_ADMIN):
        async with database.transaction() as transaction:
            await transaction.rows("SELECT FROM clubs WHERE id = %s FOR NO KEY UPDATE", club)
            await _find_an_admin(transaction, club)


async def _lock_clubs_of(transaction: Transaction, player: str) -> list[str]:
    query = """
        SELECT id FROM clubs WHERE id IN (SELECT club FROM club_members WHERE player = %s)
        ORDER BY id FOR NO KEY UPDATE
    """
    return await transaction.column(query, player)


async def _find_an_admin(transaction: Transaction, club: str) -> None:
    """Banned admins give way to the eldest member. A club with no member left closes."""
    if active := await transaction.rows(f"{_ACTIVE_MEMBERS} LIMIT 1", club):
        [(eldest, _)] = active
        await transaction.rows(_SET_ROLE, "admin", club, eldest)
        for banned in await transaction.column(_BANNED_ADMINS, club):
            await transaction.rows(_SET_ROLE, "member", club, banned)
            await revoke_links(transaction, club)
        return
    await transaction.rows("DELETE FROM club_members WHERE club = %s AND role = 'applicant'", club)
    query = "SELECT player FROM club_members WHERE club = %s ORDER BY role, since LIMIT 1"
    if banned_members := await transaction.rows(query, club):
        [(eldest,)] = banned_members
        await transaction.rows(_SET_ROLE, "admin", club, eldest)
    else:
        await close_club(transaction, club)
