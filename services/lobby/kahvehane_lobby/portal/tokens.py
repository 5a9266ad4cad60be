"""The operator's tokens. Only their hashes are kept, and apart from players' sessions."""

import secrets
from datetime import datetime

from msgspec import Struct

from kahvehane.contracts import Nothing, portal
from kahvehane.contracts.text import clean_title
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane_lobby.accounts.sessions import hashed

MAX_TOKENS = 20
MAX_NAME_LENGTH = 40
_PREFIX = "kahvehane_operator_"

_VALID_NAMES = "SELECT name FROM operators_tokens WHERE revoked_at IS NULL"
_LIST = "SELECT name, created_at, revoked_at FROM operators_tokens ORDER BY created_at"
_REVOKE = "UPDATE operators_tokens SET revoked_at = now() WHERE name = %s AND revoked_at IS NULL RETURNING 1"
_IS_REVOKED = "SELECT revoked_at IS NOT NULL FROM operators_tokens WHERE token_hash = %s"


class TokenError(Exception):
    """The operator has asked for what cannot be done."""


class OperatorsToken(Struct, frozen=True):
    name: str
    created_at: datetime
    revoked_at: datetime | None


class OperatorsTokens:
    """Makes, lists, revokes and checks them."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, name: str) -> str:
        name = clean_title(name, MAX_NAME_LENGTH)
        token = _PREFIX + secrets.token_hex(32)
        async with self._database.transaction() as transaction:
            await transaction.advisory_lock("the operator's tokens")
            names = await transaction.column(_VALID_NAMES)
            if name in names:
                raise TokenError(f"a token is called {name} already; revoke it, or choose another name")
            if len(names) >= MAX_TOKENS:
                raise TokenError(f"a site has at most {MAX_TOKENS} operator's tokens; revoke one first")
            await transaction.rows("INSERT INTO operators_tokens VALUES (%s, %s)", hashed(token), name)
        return token

    async def listed(self) -> list[OperatorsToken]:
        return await self._database.objects(OperatorsToken, _LIST)

    async def revoke(self, name: str) -> None:
        if not await self._database.rows(_REVOKE, clean_title(name, MAX_NAME_LENGTH)):
            raise TokenError(f"no valid token is called {name}; `kahvehane token list` shows them")

    @handles(portal.CHECK_OPERATORS_TOKEN)
    async def check(self, token: str) -> Nothing:
        for is_revoked in await self._database.column(_IS_REVOKED, hashed(token)):
            if is_revoked:
                raise portal.TOKEN_REVOKED()
            return Nothing()
        raise portal.NO_OPERATORS_TOKEN()
