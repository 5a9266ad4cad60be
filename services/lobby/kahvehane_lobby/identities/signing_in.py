"""What follows once the gateway has checked the provider's word. A repeat is known by its new session."""

from contextlib import suppress

from kahvehane.config.settings import Settings
from kahvehane.contracts import Nothing, identities
from kahvehane.contracts.accounts import SIGN_IN_AGAIN, Player
from kahvehane.contracts.identities import IdentityRequest, WaysIn, sign_in_failed
from kahvehane.contracts.table_lists import EVER_SEATED
from kahvehane.log.playtime import wall_time
from kahvehane.messaging.bus import Bus
from kahvehane.refusal import Refused
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Queries, Transaction
from kahvehane_lobby.accounts.addresses import Addresses
from kahvehane_lobby.accounts.players import NEW_PLAYER, id_for, own_name
from kahvehane_lobby.accounts.sessions import (
    Sessions,
    confirm_session,
    drop_oldest_sessions,
    hashed,
    is_confirmed,
    lock_player,
    lock_registered,
    new_session,
    no_session,
    sanctioned,
)
from kahvehane_lobby.erasure import Erasure
from kahvehane_lobby.identities.naming import names_to_try

IDENTITY_HASH = "sha256(convert_to(issuer || ' ' || subject, 'UTF8'))"
_OWNER = "SELECT player FROM identities WHERE issuer = %s AND subject = %s"
_BAN_OF_ERASED = f"""
    SELECT nullif(banned_until, 'infinity')
    FROM (VALUES (%s, %s)) AS asked (issuer, subject)
    JOIN restricted_identities ON hash = {IDENTITY_HASH} JOIN players ON id = player
    WHERE banned_until > now()
"""
_INHERIT_MUTE = f"""
    UPDATE players SET muted_until = erased.muted_until
    FROM (VALUES (%s, %s)) AS asked (issuer, subject)
    JOIN restricted_identities ON hash = {IDENTITY_HASH} JOIN players AS erased ON erased.id = player
    WHERE players.id = %s AND erased.muted_until > players.muted_until
"""
_IS_PLAIN = """
    SELECT 1 FROM players WHERE id = %s AND password_hash IS NULL AND NOT is_moderator
    AND greatest(banned_until, muted_until) < now()
"""
_REGISTER = """
    UPDATE players SET registered_at = %s WHERE id = %s AND registered_at IS NULL AND name <> '' RETURNING id
"""
_LINK = """
    INSERT INTO identities VALUES (%s, %s, %s)
    ON CONFLICT (player, issuer) DO UPDATE SET subject = excluded.subject
"""
_WAYS_IN = """
    SELECT password_hash IS NOT NULL, EXISTS (SELECT FROM identities WHERE player = id AND issuer = %s)
    FROM sessions JOIN players ON id = player WHERE token_hash = %s
"""
_HAS_PASSWORD = "SELECT 1 FROM players WHERE id = %s AND password_hash IS NOT NULL"


class Identities:
    """Handlers that make, find, link and confirm an account by its identity."""

    def __init__(self, database: Database, bus: Bus, settings: Settings) -> None:
        self._database = database
        self._bus = bus
        self._settings = settings
        self._issuer = settings.oidc_issuer
        self._sessions = Sessions(database, bus)
        self._addresses = Addresses(database, settings)

    @handles(identities.SIGN_IN_BY_PROVIDER)
    async def sign_in(self, call: IdentityRequest) -> Player:
        async with self._database.transaction() as transaction:
            player = await self._lock_identity(transaction, call) or await self._register(transaction, call)
            await lock_player(transaction, player)
            await transaction.write(new_session(player, call.token), drop_oldest_sessions(player))
        if holder := await self._sessions.holder(call.token):
            return holder
        raise no_session()

    @handles(identities.LINK_IDENTITY)
    async def link(self, call: IdentityRequest) -> Nothing:
        """It adds a way in, so a session that was left open is not enough."""
        assert call.player
        if not await is_confirmed(self._database, call.token):
            raise SIGN_IN_AGAIN()
        await self._erase_unused_account(call)
        async with self._database.transaction() as transaction:
            if await self._lock_identity(transaction, call) not in (None, call.player):
                raise sign_in_failed("linked_elsewhere")
            await lock_registered(transaction, call.player)
            if not await is_confirmed(transaction, call.token):  # a recovery may have come in between
                raise SIGN_IN_AGAIN()
            await self._link(transaction, call, call.player)
        return Nothing()

    @handles(identities.CONFIRM_BY_PROVIDER)
    async def confirm(self, call: IdentityRequest) -> Nothing:
        if await self._owner(self._database, call) != call.player:
            raise sign_in_failed("other_person")
        await self._database.write(confirm_session(call.token))
        return Nothing()

    @handles(identities.UNLINK_IDENTITY)
    async def unlink(self, player: str) -> Nothing:
        if not (self._settings.passwords and await self._database.rows(_HAS_PASSWORD, player)):
            raise identities.ONLY_WAY_IN()
        await self._database.rows("DELETE FROM identities WHERE player = %s", player)
        return Nothing()

    @handles(identities.WAYS_IN)
    async def ways_in(self, token: str) -> WaysIn:
        for has_password, is_linked in await self._database.rows(_WAYS_IN, self._issuer, hashed(token)):
            return WaysIn(has_password, is_linked, await is_confirmed(self._database, token))
        raise no_session()

    async def _erase_unused_account(self, call: IdentityRequest) -> None:
        """A visit before linking makes a second account. If it has never sat at a table, it gives way."""
        owner = await self._owner(self._database, call)
        if not owner or owner == call.player or not await self._database.rows(_IS_PLAIN, owner):
            return
        if not await EVER_SEATED.ask(self._bus, [owner]):
            await Erasure(self._database, self._bus).erase(owner)

    async def _link(self, transaction: Transaction, call: IdentityRequest, player: str) -> None:
        await transaction.rows(_LINK, self._issuer, call.identity.subject, player)
        await transaction.rows(_INHERIT_MUTE, self._issuer, call.identity.subject, player)

    async def _lock_identity(self, transaction: Transaction, call: IdentityRequest) -> str | None:
        """Returns its player. Two tabs that sign in together for the first time make one account."""
        await transaction.advisory_lock(f"identity {call.identity.subject}")
        owner = await self._owner(transaction, call)
        for until in await transaction.column(_BAN_OF_ERASED, self._issuer, call.identity.subject):
            raise sanctioned("banned", until)
        return owner

    async def _owner(self, source: Queries, call: IdentityRequest) -> str | None:
        found = await source.column(_OWNER, self._issuer, call.identity.subject)
        return found[0] if found else None

    async def _register(self, transaction: Transaction, call: IdentityRequest) -> str:
        """A guest keeps their id, and so their tables."""
        player = call.player
        if not (player and await transaction.rows(_REGISTER, wall_time(), player)):
            player = id_for(call.token)
            await transaction.rows(NEW_PLAYER, player, "?")
            if not await transaction.rows(_REGISTER, wall_time(), player):
                raise no_session()  # a late copy of the request, after an erasure
        for name in names_to_try(call.identity.names):
            with suppress(Refused):
                await own_name(transaction, player, name)
                break
        await self._link(transaction, call, player)
        await transaction.write(self._addresses.noted(player, call.address))
        return player
