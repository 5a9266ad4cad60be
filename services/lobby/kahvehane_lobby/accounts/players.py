"""Everyone's names."""

import hashlib
from contextlib import suppress
from datetime import date

from psycopg.errors import UniqueViolation

from kahvehane.contracts import PlayerRequest, accounts
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.text import NAME_RESERVED
from kahvehane.refusal import Refused
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Queries, Transaction
from kahvehane_lobby.accounts.names import key_of, key_to_own, new_name, skeleton_of
from kahvehane_lobby.accounts.sessions import PLAYER_COLUMNS, hashed, lock_player

NEW_PLAYER = "INSERT INTO players (id, name) VALUES (%s, %s) ON CONFLICT DO NOTHING"
_IS_REGISTERED = "SELECT registered_at IS NOT NULL FROM players WHERE id = %s"
_WAS_TAKEN_AWAY = "SELECT 1 FROM players WHERE id = %s AND %s = ANY(former_skeletons)"
_OWN_NAME = "UPDATE players SET name = %s, name_key = %s, skeleton = %s WHERE id = %s"
# A player whose name collided with another's before skeletons were kept may go on using it.
_TAKEN = """
    SELECT 1 FROM players WHERE id <> %(player)s AND (name_key = %(key)s OR skeleton = %(skeleton)s)
    AND NOT EXISTS (SELECT FROM players WHERE id = %(player)s AND skeleton = %(skeleton)s)
"""
_CALLED = f"""
    SELECT {PLAYER_COLUMNS} FROM players WHERE name_key = %(key)s OR skeleton = %(skeleton)s
    ORDER BY name_key = %(key)s DESC NULLS LAST, registered_at LIMIT 1
"""
_WITHOUT_KEYS = """
    SELECT id, name FROM players
    WHERE registered_at IS NOT NULL AND name <> '' AND (name_key IS NULL OR skeleton IS NULL)
"""
_OFF_THE_BOARDS = """
    SELECT id FROM players WHERE registered_at IS NOT NULL AND (
        (banned_until > now() AND banned_until > '-infinity') OR bot_since IS NOT NULL
        OR (name = '' AND erased_at >= %s)
    ) ORDER BY banned_until DESC, erased_at LIMIT %s
"""
_MOST_OFF_THE_BOARDS = 20_000  # their ids fit in one message
_RESTORE_SKELETON = "UPDATE players SET skeleton = %s WHERE id = %s AND name = %s"
_WITH_FORMER_NAMES = "SELECT id, former_skeletons FROM players WHERE former_skeletons <> '{}'"
_RESTORE_FORMER = "UPDATE players SET former_skeletons = %s WHERE id = %s AND former_skeletons = %s"
_RESTORE_KEY = "UPDATE players SET name_key = %s WHERE id = %s AND name = %s AND name_key IS NULL"


def id_for(token: str) -> str:
    """Derived from their first token, so that a repeated call makes no second player."""
    return hashlib.sha256(b"player|" + hashed(token)).hexdigest()[:20]


class PlayerDirectory:
    """Renames players and looks them up."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @handles(accounts.RENAME)
    async def rename(self, call: PlayerRequest[str]) -> Player:
        name = new_name(call.body)
        async with self._database.transaction() as transaction:
            await lock_player(transaction, call.player)
            await set_name(transaction, call.player, name)
        return await self.one(call.player)

    @handles(accounts.CHOOSE_AVATAR)
    async def choose_avatar(self, call: PlayerRequest[str]) -> Player:
        async with self._database.transaction() as transaction:
            await lock_player(transaction, call.player)
            await transaction.rows("UPDATE players SET avatar = %s WHERE id = %s", call.body, call.player)
        return await self.one(call.player)

    async def restore_name_keys(self) -> None:
        """Fills in skeletons that a migration has emptied, and renews those of names that were taken away.

        In format 1, a rename during registration could leave an account with no key.
        If a stranger has taken the name since, the account signs in by its skeleton.
        """
        for player, name in await self._database.rows(_WITHOUT_KEYS):
            await self._database.rows(_RESTORE_SKELETON, skeleton_of(name), player, name)
            with suppress(UniqueViolation):
                await self._database.rows(_RESTORE_KEY, key_of(name), player, name)
        for player, stored in await self._database.rows(_WITH_FORMER_NAMES):
            if (skeletons := [skeleton_of(each) for each in stored]) != stored:
                await self._database.rows(_RESTORE_FORMER, skeletons, player, stored)

    @handles(accounts.PLAYERS)
    async def named(self, ids: list[str]) -> list[Player]:
        query = f"SELECT {PLAYER_COLUMNS} FROM players WHERE id = ANY(%s)"
        return await self._database.objects(Player, query, ids)

    async def one(self, player: str) -> Player:
        if player.isalnum() and (found := await self.named([player])):
            return found[0]
        raise accounts.NO_SUCH_PLAYER()

    @handles(accounts.PLAYER_CALLED)
    async def called(self, name: str) -> Player:
        """A registered player."""
        if "\0" not in name:
            for found in await self._database.objects(
                Player, _CALLED, key=key_of(name), skeleton=skeleton_of(name)
            ):
                return found
        raise accounts.NO_SUCH_PLAYER()

    async def by_id_or_name(self, text: str) -> Player:
        try:
            return await self.one(text)
        except Refused:
            return await self.called(text)

    @handles(accounts.OFF_THE_BOARDS)
    async def off_the_boards(self, erased_since: date) -> list[str]:
        return await self._database.column(_OFF_THE_BOARDS, erased_since, _MOST_OFF_THE_BOARDS)

    @handles(accounts.REGISTERED_AT)
    async def registered_at(self, ids: list[str]) -> dict[str, int]:
        query = "SELECT id, registered_at FROM players WHERE id = ANY(%s) AND registered_at IS NOT NULL"
        return dict(await self._database.rows(query, ids))


async def set_name(transaction: Transaction, player: str, name: str) -> None:
    """The caller holds the player's lock, or they might register meanwhile."""
    [registered] = await transaction.column(_IS_REGISTERED, player)
    try:
        if registered:
            await own_name(transaction, player, name)
        else:
            await require_free(transaction, player, name)
            await transaction.rows("UPDATE players SET name = %s WHERE id = %s", name, player)
    except UniqueViolation:
        raise accounts.NAME_TAKEN() from None


async def own_name(transaction: Transaction, player: str, name: str) -> None:
    """For a registered player. Raises `UniqueViolation` or refuses, if the name is taken."""
    await transaction.advisory_lock(f"names like {skeleton_of(name)}")
    await require_free(transaction, player, name)
    await transaction.rows(_OWN_NAME, name, key_to_own(name), skeleton_of(name), player)


async def require_free(source: Queries, player: str, name: str) -> None:
    """Guests may share a name with each other, but nobody may take one that looks like a registered one."""
    skeleton = skeleton_of(name)
    if await source.rows(_TAKEN, player=player, key=key_of(name), skeleton=skeleton):
        raise accounts.NAME_TAKEN()
    if await source.rows(_WAS_TAKEN_AWAY, player, skeleton):
        raise NAME_RESERVED()
