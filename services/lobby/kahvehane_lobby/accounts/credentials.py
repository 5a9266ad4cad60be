"""Becoming a guest, registering, signing in and recovering. A repeat is known by its new session."""

import hmac
import re
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any, NamedTuple

from psycopg.errors import UniqueViolation

from kahvehane.contracts import Nothing
from kahvehane.contracts.accounts import (
    ALREADY_REGISTERED,
    CHANGE_PASSWORD,
    CONFIRM,
    CREATE_GUEST,
    NAME_TAKEN,
    NOT_REGISTERED,
    OWNER_OF_RECOVERY_LINK,
    RECOVER,
    RECOVER_BY_LINK,
    RECOVERY_LINK_SPENT,
    REGISTER,
    RENEW_RECOVERY_CODE,
    SIGN_IN,
    SIGN_IN_AGAIN,
    WRONG_PASSWORD,
    WRONG_RECOVERY_CODE,
    Confirmation,
    Credentials,
    LinkRecovery,
    NamedToken,
    PasswordChange,
    PasswordRequest,
    Player,
    Recovery,
)
from kahvehane.log.playtime import wall_time
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import announce
from kahvehane.refusal import Refused
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Batch, Database
from kahvehane_lobby.accounts.addresses import Addresses
from kahvehane_lobby.accounts.guesses import delete_guesses, guessing
from kahvehane_lobby.accounts.names import clean_name, key_of, new_name, skeleton_of
from kahvehane_lobby.accounts.passwords import Passwords
from kahvehane_lobby.accounts.players import NEW_PLAYER, PlayerDirectory, id_for, own_name, require_free
from kahvehane_lobby.accounts.recovery_links import delete_recovery_link, owner_of_link
from kahvehane_lobby.accounts.sessions import (
    Sessions,
    confirm_session,
    delete_sessions,
    drop_oldest_sessions,
    hashed,
    is_confirmed,
    lock_player,
    new_session,
    no_session,
    sanctioned,
)
from kahvehane_lobby.invitations.feature import use_invitation

_REGISTER = """
    UPDATE players SET password_hash = %s, recovery_hash = %s, registered_at = %s
    WHERE id = %s AND registered_at IS NULL AND name <> '' RETURNING id
"""
_ACCOUNT = """
    SELECT id, name, password_hash, recovery_hash, banned_until > now() AS banned FROM players
    WHERE password_hash IS NOT NULL
"""
_BY_ID = f"{_ACCOUNT} AND id = %s"
# Accounts from before skeletons were kept may share one. The name as it was typed comes first.
_BY_NAME = f"""
    {_ACCOUNT}
    AND (name_key = %(key)s OR skeleton = %(skeleton)s OR former_skeletons @> ARRAY[%(skeleton)s::text])
    ORDER BY name = %(name)s DESC, name_key = %(key)s DESC NULLS LAST, registered_at LIMIT 4
"""
# Only if the account is still as it was when its secret was checked: so a code works once.
_REKEY = """
    UPDATE players SET password_hash = %s, recovery_hash = %s
    WHERE id = %s AND password_hash = %s AND recovery_hash = %s RETURNING id
"""
_RENEW_CODE = "UPDATE players SET recovery_hash = %s WHERE id = %s AND password_hash = %s RETURNING id"
_CONFIRM = "UPDATE players SET confirmed_hash = password_hash WHERE password_hash = %s AND id = %s"
_CONFIRM_WITHOUT_PASSWORD = "UPDATE players SET confirmed_hash = password_hash WHERE id = %s"
_IS_REGISTERED = "SELECT 1 FROM players WHERE id = %s AND registered_at IS NOT NULL AND name <> ''"
_REPLACE_SECRETS = "UPDATE players SET password_hash = %s, recovery_hash = %s WHERE id = %s RETURNING name"


class _Account(NamedTuple):
    id: str
    name: str
    password_hash: str
    recovery_hash: bytes
    banned: bool


class Accounts:
    """Handlers that let a person in, or ask for their password."""

    def __init__(
        self, database: Database, bus: Bus, sessions: Sessions, passwords: Passwords, addresses: Addresses
    ) -> None:
        self._addresses = addresses
        self._passwords = passwords
        self._database = database
        self._bus = bus
        self._sessions = sessions

    @handles(CREATE_GUEST)
    async def create_guest(self, call: NamedToken) -> Player:
        player = Player(id_for(call.token), new_name(call.name))
        await require_free(self._database, player.id, player.name)
        await self._database.write(
            (NEW_PLAYER, [(player.id, player.name)]),
            new_session(player.id, call.token),
            self._addresses.noted(player.id, call.address),
        )
        return player

    @handles(REGISTER)
    async def register(self, call: PasswordRequest[Credentials]) -> Player:
        """A guest keeps their id, and so their tables."""
        if repeated := await self._sessions.holder(call.token):
            return repeated
        player = Player(call.player or id_for(call.token), new_name(call.body.name), registered=True)
        password_hash = await self._passwords.hash_of(call.body.password)
        code_hash = _code_hash(call.recovery_code)
        try:
            async with self._database.transaction() as transaction:
                await transaction.rows(NEW_PLAYER, player.id, player.name)
                if await transaction.rows(_REGISTER, password_hash, code_hash, wall_time(), player.id):
                    if call.invitation is not None:
                        await use_invitation(transaction, call.invitation)
                    await own_name(transaction, player.id, player.name)
                    await transaction.write(
                        new_session(player.id, call.token), self._addresses.noted(player.id, call.address)
                    )
        except UniqueViolation:
            raise NAME_TAKEN() from None
        return await self._admitted(call, ALREADY_REGISTERED())

    @handles(SIGN_IN)
    async def sign_in(self, call: PasswordRequest[Credentials]) -> Player:
        name = clean_name(call.body.name)
        async with self._guessing(skeleton_of(name), call):
            account = await self._opened_by(name, call.body.password)
        async with self._database.transaction() as transaction:
            unchanged = "SELECT 1 FROM players WHERE id = %s AND password_hash = %s FOR SHARE"
            if await transaction.rows(unchanged, account.id, account.password_hash):
                await transaction.write(new_session(account.id, call.token), drop_oldest_sessions(account.id))
        return await self._admitted(call, WRONG_PASSWORD())

    @handles(RECOVER)
    async def recover(self, call: PasswordRequest[Recovery]) -> Player:
        if repeated := await self._sessions.holder(call.token):
            return repeated
        name = clean_name(call.body.name)
        code_hash = _code_hash(call.body.recovery_code)
        # Counted apart, since whoever needs the code has often just used up their guesses at the password.
        async with self._guessing(f"\tcode of {skeleton_of(name)}", call):
            accounts = await self._accounts_called(name)
            account = next(
                (each for each in accounts if hmac.compare_digest(each.recovery_hash, code_hash)), None
            )
            if not account:
                raise WRONG_RECOVERY_CODE()
        if account.banned:
            raise sanctioned("banned")
        await self._start_afresh(account, call.token, call.body.new_password, _code_hash(call.recovery_code))
        return await self._admitted(call, WRONG_RECOVERY_CODE())

    @handles(OWNER_OF_RECOVERY_LINK)
    async def owner_of_recovery_link(self, secret: str) -> Player:
        return await PlayerDirectory(self._database).one(await owner_of_link(self._database, secret))

    @handles(RECOVER_BY_LINK)
    async def recover_by_link(self, call: PasswordRequest[LinkRecovery]) -> Player:
        """With no recovery code, passwords are off: the player gets in, and can link a provider."""
        if repeated := await self._sessions.holder(call.token):
            return repeated
        player = await owner_of_link(self._database, call.body.secret)
        secrets: tuple[str | None, bytes | None] = (None, None)
        if call.recovery_code:
            secrets = (await self._passwords.hash_of(call.body.new_password), _code_hash(call.recovery_code))
        with suppress(Refused):  # a copy of this call may have used the link meanwhile
            async with self._database.transaction() as transaction:
                await lock_player(transaction, player)
                await owner_of_link(transaction, call.body.secret)
                [name] = await transaction.column(_REPLACE_SECRETS, *secrets, player)
                await transaction.write(*_only_session(player, name, call.token), confirm_session(call.token))
        await announce(self._bus, player, "access")
        return await self._admitted(call, RECOVERY_LINK_SPENT())

    @handles(CHANGE_PASSWORD)
    async def change_password(self, call: PasswordRequest[PasswordChange]) -> Player:
        if repeated := await self._sessions.holder(call.token):
            return repeated
        account = await self._confirmed(call, call.body.password)
        await self._start_afresh(account, call.token, call.body.new_password, account.recovery_hash)
        return await self._admitted(call, WRONG_PASSWORD())

    @handles(RENEW_RECOVERY_CODE)
    async def renew_recovery_code(self, call: PasswordRequest[Confirmation]) -> Nothing:
        account = await self._confirmed(call, call.body.password)
        code_hash = _code_hash(call.recovery_code)
        if not await self._database.rows(_RENEW_CODE, code_hash, account.id, account.password_hash):
            raise WRONG_PASSWORD()
        return Nothing()

    @handles(CONFIRM)
    async def confirm(self, call: PasswordRequest[Confirmation]) -> Nothing:
        """Refuses unless it is their password, they have just signed in afresh, or they are a guest."""
        if not await self._database.rows(_IS_REGISTERED, call.player):
            return Nothing()
        if not call.body.password and await is_confirmed(self._database, call.session):
            await self._database.rows(_CONFIRM_WITHOUT_PASSWORD, call.player)
            return Nothing()
        if not await self._account(call.player):
            raise SIGN_IN_AGAIN()
        account = await self._confirmed(call, call.body.password)
        await self._database.write(
            (_CONFIRM, [(account.password_hash, account.id)]), confirm_session(call.session)
        )
        return Nothing()

    async def _confirmed(self, call: PasswordRequest[Any], password: str) -> _Account:
        account = await self._account(call.player)
        if not account:
            raise NOT_REGISTERED("this player has no password")
        async with self._guessing(skeleton_of(account.name), call):
            if not await self._passwords.matches(account.password_hash, password):
                raise WRONG_PASSWORD()
        return account

    def _guessing(self, name_key: str, call: PasswordRequest[Any]) -> AbstractAsyncContextManager[None]:
        return guessing(self._database, name_key, self._addresses.hashed(call.address), call.token)

    async def _start_afresh(self, account: _Account, token: str, password: str, recovery_hash: bytes) -> None:
        new = await self._passwords.hash_of(password), recovery_hash
        async with self._database.transaction() as transaction:
            if await transaction.rows(_REKEY, *new, account.id, account.password_hash, account.recovery_hash):
                await transaction.write(*_only_session(account.id, account.name, token))
        await announce(self._bus, account.id, "access")

    async def _account(self, player: str | None) -> _Account | None:
        if not player:
            raise no_session()
        found = await self._database.objects(_Account, _BY_ID, player)
        return found[0] if found else None

    async def _accounts_called(self, name: str) -> list[_Account]:
        return await self._database.objects(
            _Account, _BY_NAME, name=name, key=key_of(name), skeleton=skeleton_of(name)
        )

    async def _opened_by(self, name: str, password: str) -> _Account:
        for account in await self._accounts_called(name):
            if await self._passwords.matches(account.password_hash, password):
                return account
        raise WRONG_PASSWORD()

    async def _admitted(self, call: PasswordRequest[Any], otherwise: Refused) -> Player:
        """The session exists if this call got through, here or as a copy on another replica."""
        if player := await self._sessions.holder(call.token):
            return player
        raise otherwise


def _only_session(player: str, name: str, token: str) -> list[Batch]:
    """Whoever else had got in is put out, with any token or link to a provider that they made."""
    return [
        ("DELETE FROM identities WHERE player = %s", [(player,)]),
        delete_sessions(player),
        delete_recovery_link(player),
        new_session(player, token),
        delete_guesses(skeleton_of(name)),  # they were at the old password
    ]


def _code_hash(code: str) -> bytes:
    """As it was written down: in either case, with or without its dashes."""
    return hashed(re.sub(r"[\s-]", "", code).upper())
