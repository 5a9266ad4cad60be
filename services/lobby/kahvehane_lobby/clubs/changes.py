"""Founding and editing a club, joining and leaving it."""

import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from psycopg.errors import UniqueViolation

from kahvehane.contracts import Nothing, PlayerRequest
from kahvehane.contracts.accounts import NO_SUCH_PLAYER, PLAYER_BANNED
from kahvehane.contracts.clubs import (
    CHANGE_INVITATION,
    CHANGE_ROLE,
    CLUB_FULL,
    CLUB_NAME_TAKEN,
    EDIT_CLUB,
    FOUND_CLUB,
    JOIN_CLUB,
    LAST_ADMIN,
    MAX_CLUB_NAME_LENGTH,
    MAX_CLUBS,
    MAX_MEMBERS,
    NO_ADMIN,
    NO_SUCH_CLUB,
    TOO_MANY_CLUBS,
    ClubDetails,
    ClubEdit,
    ClubQuery,
    InvitationChange,
    NewClub,
    RoleChange,
)
from kahvehane.contracts.invitations import INVITATION_REVOKED
from kahvehane.contracts.text import NAME_RESERVED, clean_text, clean_title
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import EVERYONE, announce
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.outbox import withdraw_notices
from kahvehane_lobby.accounts.names import search_key_of
from kahvehane_lobby.accounts.sessions import lock_registered
from kahvehane_lobby.clubs.leaving import close_club, has_active_admin, remove_member, revoke_links
from kahvehane_lobby.clubs.roles import lock_as_admin, lock_club, role_in, tell_members
from kahvehane_lobby.departures.standing import Departures

_FOUND = """
    INSERT INTO clubs (name, name_key, description, joining, id) VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (id) DO NOTHING RETURNING id
"""
_EDIT = "UPDATE clubs SET name = %s, name_key = %s, description = %s, joining = %s WHERE id = %s"
_JOIN = """
    INSERT INTO club_members VALUES (%s, %s, %s)
    ON CONFLICT (club, player) DO UPDATE SET role = excluded.role WHERE club_members.role = 'applicant'
"""
_SET_ROLE = "UPDATE club_members SET role = %s WHERE club = %s AND player = %s"
_TERMS_OF_JOINING = """
    SELECT joining, hidden, invitation, EXISTS (SELECT FROM club_expulsions WHERE club = id AND player = %s)
    FROM clubs WHERE id = %s
"""
_COUNTS = """
    SELECT count(*) FILTER (WHERE role <> 'applicant'), count(*) FILTER (WHERE role = 'applicant')
    FROM club_members WHERE club = %s
"""


def _columns_of(details: ClubDetails) -> tuple[str, str, str, str]:
    name = clean_title(details.name, MAX_CLUB_NAME_LENGTH)
    description = clean_text(details.description) if details.description.strip() else ""
    return name, search_key_of(name), description, details.joining


async def _require_not_taken_away(transaction: Transaction, name_key: str, club: str) -> None:
    """From any club, and whatever its spaces and punctuation. A club may keep the name that it has."""
    if await transaction.rows("SELECT 1 FROM clubs WHERE id = %s AND name_key = %s", club, name_key):
        return
    taken_away = await transaction.rows("SELECT unnest(former_name_keys) FROM clubs")
    if _letters_of(name_key) in {_letters_of(each) for (each,) in taken_away}:
        raise NAME_RESERVED()


def _letters_of(name: str) -> str:
    return "".join(filter(str.isalnum, name)) or name


class ClubChanges:
    """Handlers that change a club."""

    def __init__(
        self,
        database: Database,
        bus: Bus,
    ) -> None:
        self._database = database
        self._bus = bus
        self._departures = Departures(database, bus)

    @handles(FOUND_CLUB)
    async def found(self, call: PlayerRequest[NewClub]) -> str:
        club = hashlib.sha256(f"club|{call.player}|{call.body.id}".encode()).hexdigest()[:16]
        async with self._changing(club) as transaction:
            await lock_registered(transaction, call.player)
            await _require_not_taken_away(transaction, search_key_of(call.body.name), club)
            if await transaction.rows(_FOUND, *_columns_of(call.body), club):
                await _add(transaction, club, call.player, "admin")
        return club

    @handles(EDIT_CLUB)
    async def edit(self, call: PlayerRequest[ClubEdit]) -> Nothing:
        club = call.body.club
        async with self._changing(club) as transaction:
            await lock_as_admin(transaction, club, call.player)
            name, name_key, description, joining = _columns_of(call.body.details)
            await _require_not_taken_away(transaction, name_key, club)
            [joining_before] = await transaction.column("SELECT joining FROM clubs WHERE id = %s", club)
            await transaction.rows(_EDIT, name, name_key, description, joining, club)
        if joining == "invitation" != joining_before:
            await announce(self._bus, EVERYONE, "club_access")
        return Nothing()

    @handles(CHANGE_INVITATION)
    async def change_invitation(self, call: PlayerRequest[InvitationChange]) -> Nothing:
        club = call.body.club
        async with self._changing(club) as transaction:
            await lock_as_admin(transaction, club, call.player)
            await transaction.rows(
                "UPDATE clubs SET invitation = %s WHERE id = %s", call.body.invitation, club
            )
        return Nothing()

    @handles(JOIN_CLUB)
    async def join(self, call: ClubQuery) -> Nothing:
        assert call.asker
        async with self._changing(call.club) as transaction:
            await lock_registered(transaction, call.asker)
            await lock_club(transaction, call.club)
            if await role_in(transaction, call.club, call.asker) in ("admin", "member"):
                return Nothing()
            [(joining, is_hidden, invitation, was_expelled)] = await transaction.rows(
                _TERMS_OF_JOINING, call.asker, call.club
            )
            if call.invitation and call.invitation != invitation:
                raise INVITATION_REVOKED("this invitation link is no longer valid")
            if (joining == "invitation" or is_hidden) and not call.invitation:
                raise NO_SUCH_CLUB()
            if not await has_active_admin(transaction, call.club):
                raise NO_ADMIN()
            is_let_in = call.invitation or (joining == "open" and not was_expelled)
            await _add(transaction, call.club, call.asker, "member" if is_let_in else "applicant")
        return Nothing()

    @handles(CHANGE_ROLE)
    async def change_role(self, call: PlayerRequest[RoleChange]) -> Nothing:
        """An admin may change anyone's, and anyone may leave."""
        change = call.body
        is_own = change.player == call.player
        async with self._changing(change.club) as transaction:
            if is_own and change.role is None:
                await transaction.rows("SELECT FROM clubs WHERE id = %s FOR NO KEY UPDATE", change.club)
            else:
                await lock_as_admin(transaction, change.club, call.player)
            had_active_admin = await has_active_admin(transaction, change.club)
            if change.role is None:
                await remove_member(transaction, change.club, change.player, is_expelled=not is_own)
            else:
                await _set_role(transaction, change)
            [(members, _)] = await transaction.rows(_COUNTS, change.club)
            if members and had_active_admin and not await has_active_admin(transaction, change.club):
                raise LAST_ADMIN()
        await announce(self._bus, change.player, "community")
        if change.role is None:
            await self._departures.begin(change.player, change.club)
        return Nothing()

    @asynccontextmanager
    async def _changing(self, club: str) -> AsyncIterator[Transaction]:
        try:
            async with self._database.transaction() as transaction:
                yield transaction
                await _keep_sound(transaction, club)
        except UniqueViolation:
            raise CLUB_NAME_TAKEN() from None
        await tell_members(self._database, self._bus, [club])


async def _add(transaction: Transaction, club: str, player: str, role: str) -> None:
    await transaction.rows(_JOIN, club, player, role)
    await transaction.write(withdraw_notices(f"expelled/{club}/{player}"))
    [clubs] = await transaction.column("SELECT count(*) FROM club_members WHERE player = %s", player)
    if clubs > MAX_CLUBS:
        raise TOO_MANY_CLUBS()


async def _set_role(transaction: Transaction, change: RoleChange) -> None:
    before = await role_in(transaction, change.club, change.player)
    if not before:
        raise NO_SUCH_PLAYER("this player has not asked to join the club")
    query = "SELECT 1 FROM players WHERE id = %s AND banned_until > now()"
    if change.role == "admin" and await transaction.rows(query, change.player):
        raise PLAYER_BANNED("a banned player cannot be an admin")
    await transaction.rows(_SET_ROLE, change.role, change.club, change.player)
    if before == "admin" != change.role:
        await revoke_links(transaction, change.club)


async def _keep_sound(transaction: Transaction, club: str) -> None:
    """A club is within its limits. It closes when its last member leaves."""
    [(members, applicants)] = await transaction.rows(_COUNTS, club)
    if not members:
        await close_club(transaction, club)
    elif max(members, applicants) > MAX_MEMBERS:
        raise CLUB_FULL()
