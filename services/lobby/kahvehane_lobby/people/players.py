"""Guests, and everyone's names."""

import hashlib
from contextlib import suppress

from psycopg.errors import UniqueViolation

from kahvehane.api.players import Player
from kahvehane.messages import By
from kahvehane.messages.lobby import Keyed
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database, Transaction
from kahvehane_lobby.people.names import clean_name, key_of, key_to_own, name_taken
from kahvehane_lobby.people.sessions import hashed, lock_player, new_session

NEW_PLAYER = "INSERT INTO players (id, name) VALUES (%s, %s) ON CONFLICT DO NOTHING"
_IS_REGISTERED = "SELECT registered_at IS NOT NULL FROM players WHERE id = %s"
_RENAME = "UPDATE players SET name = %s, name_key = %s WHERE id = %s"
_RESTORE_KEY = "UPDATE players SET name_key = %s WHERE id = %s AND name = %s"


def id_for(token: str) -> str:
    """Derived from their first token, so that a repeated call makes no second player."""
    return hashlib.sha256(b"player|" + hashed(token)).hexdigest()[:20]


def no_such_player() -> Refused:
    return Refused("no_such_player", "there is no such player")


class Directory:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def enter(self, call: Keyed) -> Player:
        player = Player(id_for(call.token), clean_name(call.name))
        await _require_free(self._database, player.name)
        await self._database.write(
            (NEW_PLAYER, [(player.id, player.name)]), new_session(player.id, call.token)
        )
        return player

    async def rename(self, call: By[str]) -> Player:
        name = clean_name(call.wish)
        try:
            async with self._database.transaction() as transaction:
                await lock_player(transaction, call.player)  # or they might register between these two
                [(registered,)] = await transaction.rows(_IS_REGISTERED, call.player)
                if not registered:
                    await _require_free(transaction, name)
                await transaction.rows(_RENAME, name, key_to_own(name) if registered else None, call.player)
        except UniqueViolation:
            raise name_taken() from None
        return Player(call.player, name, registered)

    async def restore_name_keys(self) -> None:
        """In format 1, a rename during registration could leave an account with no key to sign in by.

        If a stranger has taken the name since, the account gets a key when it is renamed.
        """
        query = "SELECT id, name FROM players WHERE password_hash IS NOT NULL AND name_key IS NULL"
        for player, name in await self._database.rows(query):
            with suppress(UniqueViolation):
                await self._database.rows(_RESTORE_KEY, key_of(name), player, name)

    async def named(self, ids: list[str]) -> list[Player]:
        query = "SELECT id, name, registered_at IS NOT NULL FROM players WHERE id = ANY(%s)"
        return [Player(*row) for row in await self._database.rows(query, ids)]

    async def one(self, player: str) -> Player:
        if player.isalnum() and (found := await self.named([player])):
            return found[0]
        raise no_such_player()

    async def called(self, name: str) -> Player:
        """A registered player."""
        query = "SELECT id, name, true FROM players WHERE name_key = %s"
        if "\0" not in name and (found := await self._database.rows(query, key_of(name))):
            return Player(*found[0])
        raise no_such_player()

    async def by_id_or_name(self, text: str) -> Player:
        try:
            return await self.one(text)
        except Refused:
            return await self.called(text)

    async def registered_at(self, ids: list[str]) -> dict[str, int]:
        query = "SELECT id, registered_at FROM players WHERE id = ANY(%s) AND registered_at IS NOT NULL"
        return dict(await self._database.rows(query, ids))


async def _require_free(source: Database | Transaction, name: str) -> None:
    """Guests may share a name with each other, but not take a registered one."""
    if await source.rows("SELECT 1 FROM players WHERE name_key = %s", key_of(name)):
        raise name_taken()
