"""Guests and their sessions. Names live here and never in the log."""

import hashlib

from kahvehane.api.players import Player
from kahvehane.messages import Enter
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane_lobby.names import clean_name


class Players:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def enter(self, call: Enter) -> Player:
        token_hash = _hashed(call.token)
        # Derived from the token, so that a repeat of this call makes no second guest.
        player = Player(hashlib.sha256(b"player|" + token_hash).hexdigest()[:20], clean_name(call.name))
        await self._database.write(
            (
                "INSERT INTO players (id, name) VALUES (%s, %s) ON CONFLICT DO NOTHING",
                [(player.id, player.name)],
            ),
            (
                "INSERT INTO sessions (token_hash, player) VALUES (%s, %s) ON CONFLICT DO NOTHING",
                [(token_hash, player.id)],
            ),
        )
        return player

    async def rename(self, wish: Player) -> Player:
        player = Player(wish.id, clean_name(wish.name))
        await self._database.rows("UPDATE players SET name = %s WHERE id = %s", player.name, player.id)
        return player

    async def who_holds(self, token: str) -> Player:
        found = await self._database.rows(
            "SELECT id, name FROM sessions JOIN players ON id = player WHERE token_hash = %s", _hashed(token)
        )
        if not found:
            raise Refused("no_session", "this token belongs to nobody")
        return Player(*found[0])

    async def named(self, ids: list[str]) -> list[Player]:
        found = await self._database.rows("SELECT id, name FROM players WHERE id = ANY(%s)", ids)
        return [Player(*row) for row in found]


def _hashed(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
