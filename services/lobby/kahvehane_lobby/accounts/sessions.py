"""Sessions and personal API tokens. Only their hashes are kept."""

import hashlib
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal

from kahvehane.config import lifetimes
from kahvehane.contracts import Nothing, PlayerRequest, accounts
from kahvehane.contracts.accounts import NamedToken, Player, Token, TokenHolder, Tokens
from kahvehane.contracts.text import clean_text
from kahvehane.log.playtime import wall_time
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.messaging.news import announce
from kahvehane.refusal import Refused
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Batch, Database, Queries, Transaction
from kahvehane.table.timing import milliseconds

MAX_SESSIONS = 100
PLAYER_COLUMNS = "id, name, registered_at IS NOT NULL AS registered, bot_since IS NOT NULL AS bot, avatar"
"""The fields of a `Player`."""

_HOLDER = f"""
    SELECT {PLAYER_COLUMNS}, is_moderator, banned_until > now(), ban_reason,
           nullif(nullif(banned_until, 'infinity'), '-infinity'),
           used_at < now() - interval '1 day'
    FROM sessions JOIN players ON id = player WHERE token_hash = %s
"""
_USED = "UPDATE sessions SET used_at = now() WHERE token_hash = %s RETURNING 1"
_TOKENS = """
    SELECT left(encode(token_hash, 'hex'), 16), label, created_at FROM sessions
    WHERE player = %s AND label IS NOT NULL ORDER BY created_at
"""
# With it goes the guest's session that the account grew from, which another tab may still hold.
_SIGN_OUT = """
    DELETE FROM sessions USING players
    WHERE player = %s AND id = player AND (token_hash = %s OR sessions.created_at < registered_at)
"""
_REVOKE = """
    DELETE FROM sessions WHERE player = %s AND label IS NOT NULL AND left(encode(token_hash, 'hex'), 16) = %s
"""


def hashed(secret: str) -> bytes:
    """For secrets that are long and random, which need no slow hash."""
    return hashlib.sha256(secret.encode()).digest()


def id_of_token(token: str) -> str:
    return hashed(token).hex()[:16]


def new_session(player: str, token: str, label: str | None = None) -> Batch:
    statement = "INSERT INTO sessions VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING"
    return statement, [(hashed(token), player, label, wall_time())]


def confirm_session(token: str) -> Batch:
    return "UPDATE sessions SET confirmed_at = now() WHERE token_hash = %s", [(hashed(token),)]


async def is_confirmed(source: Queries, token: str) -> bool:
    query = "SELECT 1 FROM sessions WHERE token_hash = %s AND confirmed_at > now() - %s"
    return bool(await source.rows(query, hashed(token), lifetimes.CONFIRMATION))


def drop_oldest_sessions(player: str) -> Batch:
    statement = """
        DELETE FROM sessions WHERE token_hash IN (
            SELECT token_hash FROM sessions WHERE player = %s AND label IS NULL
            ORDER BY used_at DESC, created_at DESC OFFSET %s
        )
    """
    return statement, [(player, MAX_SESSIONS)]


async def lock_registered(transaction: Transaction, player: str) -> None:
    """As `lock_player`, for what a guest cannot do."""
    await lock_player(transaction, player)
    if not await transaction.rows(
        "SELECT 1 FROM players WHERE id = %s AND registered_at IS NOT NULL", player
    ):
        raise accounts.NOT_REGISTERED()


async def lock_player(transaction: Transaction, player: str) -> None:
    """Whatever else changes this player, or their access, comes wholly before this transaction or after it.

    Refuses if they have been erased since the gateway recognised them.
    """
    if not await transaction.rows(
        "SELECT 1 FROM players WHERE id = %s AND name <> '' FOR NO KEY UPDATE", player
    ):
        raise no_session()


def no_session() -> Refused:
    return accounts.NO_SESSION("this token belongs to nobody")


def delete_sessions(player: str) -> Batch:
    return "DELETE FROM sessions WHERE player = %s", [(player,)]


def sanctioned(code: Literal["banned", "muted"], until: datetime | None = None, reason: str = "") -> Refused:
    detail = f"a moderator has {code} this player"
    facts = {"reason": reason} if reason else {}
    if not until:
        return Refused(code, detail, facts=facts)
    when = f"{until.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    return Refused(code, f"{detail} until {when}", milliseconds(until.timestamp()), facts)


class Sessions:
    """Checks, issues and revokes tokens."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    async def holder(self, token: str) -> Player | None:
        """Refuses one who is banned."""
        found = await self._find(token)
        if found and found.ban:
            raise found.ban.raised()
        return found.player if found else None

    @handles(accounts.AUTHENTICATE)
    async def authenticate(self, token: str) -> TokenHolder:
        if found := await self._find(token):
            return found
        raise no_session()

    async def _find(self, token: str) -> TokenHolder | None:
        for *player, is_moderator, is_banned, reason, until, is_first_use_today in await self._database.rows(
            _HOLDER, hashed(token)
        ):
            if is_first_use_today:
                with suppress(Unavailable):  # a database that only reads still recognises players
                    await self._database.rows(_USED, hashed(token))
            ban = sanctioned("banned", until, reason).refusal if is_banned else None
            return TokenHolder(Player(*player), ban, is_moderator)
        return None

    @handles(accounts.SIGN_OUT)
    async def sign_out(self, call: PlayerRequest[str]) -> Nothing:
        return await self.revoke(call.player, (_SIGN_OUT, [(call.player, hashed(call.body))]))

    @handles(accounts.SIGN_OUT_EVERYWHERE)
    async def sign_out_everywhere(self, player: str) -> Nothing:
        return await self.revoke(player, delete_sessions(player))

    @handles(accounts.TOKENS)
    async def tokens(self, player: str) -> Tokens:
        return Tokens([Token(*row) for row in await self._database.rows(_TOKENS, player)])

    @handles(accounts.ISSUE_TOKEN)
    async def issue_token(self, call: PlayerRequest[NamedToken]) -> Token:
        label = clean_text(call.body.name)
        token = call.body.token
        async with self._database.transaction() as transaction:
            await lock_player(transaction, call.player)
            if call.body.session and not await transaction.rows(_USED, hashed(call.body.session)):
                raise no_session()  # a token must not outlive a sign-out that overtook its request
            await transaction.write(new_session(call.player, token, label))
            held = {key: made for key, _, made in await transaction.rows(_TOKENS, call.player)}
            if len(held) > accounts.MAX_TOKENS:
                raise accounts.TOO_MANY_TOKENS()
        key = id_of_token(token)
        return Token(key, label, held[key], token)

    @handles(accounts.REVOKE_TOKEN)
    async def revoke_token(self, call: PlayerRequest[str]) -> Nothing:
        return await self.revoke(call.player, (_REVOKE, [(call.player, call.body)]))

    async def revoke(self, player: str, *changes: Batch) -> Nothing:
        """Make changes that take access away, and have the gateways look at the player's open sockets."""
        async with self._database.transaction() as transaction:
            await transaction.rows("SELECT FROM players WHERE id = %s FOR NO KEY UPDATE", player)
            await transaction.write(*changes)
        await announce(self._bus, player, "access")
        return Nothing()


async def require_not_muted(source: Queries, player: str) -> None:
    query = """
        SELECT nullif(muted_until, 'infinity'), mute_reason FROM players WHERE id = %s AND muted_until > now()
    """
    for until, reason in await source.rows(query, player):
        raise sanctioned("muted", until, reason)
