"""All that the lobby holds about one player: handing it over, and erasing it."""

from typing import Any

from kahvehane.api import Nothing
from kahvehane.bus import Bus
from kahvehane.log.streams import CHAT_STREAM, chat_subject
from kahvehane.news import announce
from kahvehane.runtime.database import Database, Transaction
from kahvehane_lobby.people.passwords import wrong_password
from kahvehane_lobby.people.sessions import no_sessions
from kahvehane_lobby.tables.withdrawing import withdraw_tables

_HELD = """
    SELECT jsonb_build_object(
        'id', id, 'name', name, 'created_at', created_at, 'registered_at', to_timestamp(registered_at / 1000),
        'sessions', (
            SELECT jsonb_agg(jsonb_build_object('label', label, 'since', to_timestamp(created_at / 1000)))
            FROM sessions WHERE player = id
        ),
        'blocked', ARRAY(SELECT blocked FROM blocks WHERE player = id),
        'reports', (
            SELECT coalesce(jsonb_agg(jsonb_build_object('player', accused, 'reason', reason)), '[]')
            FROM reports WHERE reporter = id
        )
    ) FROM players WHERE id = %s
"""
_EMPTY = """
    UPDATE players
    SET name = '', name_key = NULL, password_hash = NULL, recovery_hash = NULL, confirmed_hash = NULL
    WHERE id = %s
"""
_CONFIRMED = """
    SELECT 1 FROM players WHERE id = %s AND confirmed_hash IS NOT DISTINCT FROM password_hash
    FOR NO KEY UPDATE
"""


class PersonalData:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    async def held(self, player: str) -> dict[str, Any]:
        [(held,)] = await self._database.rows(_HELD, player)
        return dict(held)

    async def erase(self, player: str) -> Nothing:
        """The session goes last, so that an erasure which is cut short can be asked for again."""
        await _require_confirmed(self._database, player)
        await withdraw_tables(self._database, self._bus, player)
        await self._bus.jetstream.purge_stream(CHAT_STREAM, subject=chat_subject("*", player))
        async with self._database.transaction() as transaction:
            await _require_confirmed(transaction, player)
            await transaction.write(
                (
                    "DELETE FROM guesses WHERE name_key = (SELECT name_key FROM players WHERE id = %s)",
                    [(player,)],
                ),
                (_EMPTY, [(player,)]),
                ("DELETE FROM blocks WHERE player = %s OR blocked = %s", [(player, player)]),
                ("DELETE FROM reports WHERE reporter = %s", [(player,)]),
                ("DELETE FROM seeks WHERE player = %s", [(player,)]),
                no_sessions(player),
            )
        await announce(self._bus, player, "access")
        await withdraw_tables(self._database, self._bus, player)  # any that opened meanwhile
        return Nothing()


async def _require_confirmed(source: Database | Transaction, player: str) -> None:
    """They may have registered, or changed their password, since they were asked for it."""
    if not await source.rows(_CONFIRMED, player):
        raise wrong_password()
