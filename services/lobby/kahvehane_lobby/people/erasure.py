"""Erasing a player, and then seeing that nothing of theirs is left and nobody waits for them."""

import asyncio
from collections.abc import Collection
from contextlib import suppress

from kahvehane.api import Nothing
from kahvehane.bus import Bus, Unavailable
from kahvehane.messages.bots import FORGET_COACHING
from kahvehane.messages.notify import FORGET
from kahvehane.messages.projections import unended_tables
from kahvehane.messages.referee import SeatRequest
from kahvehane.messages.tournaments import WITHDRAW_EVERYWHERE
from kahvehane.news import announce
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database, Transaction
from kahvehane_lobby.clubs.roles import leave_every_club
from kahvehane_lobby.moderation.invitations import revoke_invitations_of
from kahvehane_lobby.people.guesses import delete_guesses
from kahvehane_lobby.people.names import skeleton_of
from kahvehane_lobby.people.passwords import wrong_password
from kahvehane_lobby.people.sessions import delete_sessions
from kahvehane_lobby.social.chat_log import purge_chat
from kahvehane_lobby.tables.setup import REFEREE_TIMEOUT, referee_at

FINISH_EVERY = 10
_ANSWER_WITHIN = 3

# They may have registered, or changed their password, since they were asked for it.
_CONFIRMED = """
    SELECT name FROM players WHERE id = %s AND confirmed_hash IS NOT DISTINCT FROM password_hash
    FOR NO KEY UPDATE
"""
_EMPTY = """
    UPDATE players SET name = '', name_key = NULL, skeleton = NULL, password_hash = NULL,
        recovery_hash = NULL, confirmed_hash = NULL, former_skeletons = '{}', is_moderator = false,
        avatar = '', erased_at = now(), erasure_finished = false
    WHERE id = %s
"""
# A banned player's expire by themselves, so that erasing the account does not hide their next one.
_FORGET_ADDRESSES = """
    DELETE FROM addresses USING players WHERE player = %s AND id = player AND banned_until < now()
"""
_END_FRIENDSHIPS = "DELETE FROM friend_requests WHERE player = %s OR friend = %s RETURNING friend"
_UNFINISHED = """
    SELECT id FROM players
    WHERE name = '' AND NOT erasure_finished AND coalesce(erased_at < now() - interval '10 seconds', true)
"""
_FINISH = "UPDATE players SET erasure_finished = true, erased_at = coalesce(erased_at, now()) WHERE id = %s"
_WAITING_TABLES = "SELECT table_id FROM hosted WHERE waiting AND (host = %s OR %s = ANY(invited))"


class Erasure:
    """Handlers and background work for erasing players."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    async def erase(self, player: str) -> Nothing:
        async with self._database.transaction() as transaction:
            if not (confirmed := await transaction.rows(_CONFIRMED, player)):
                raise wrong_password()
            [(name,)] = confirmed
            unfriended = await _erase_rows(transaction, player, name)
        await announce(self._bus, player, "access")
        for friend in unfriended:
            await announce(self._bus, friend, "friendships")
        with suppress(Unavailable, TimeoutError):  # `finish` does the rest
            await asyncio.wait_for(self._clear_up(player), _ANSWER_WITHIN)
        return Nothing()

    async def finish(self) -> None:
        """Clear up once more, when whatever was under way during an erasure has landed."""
        for (player,) in await self._database.rows(_UNFINISHED):
            await self._clear_up(player)
            await self._database.rows(_FINISH, player)

    async def _clear_up(self, player: str) -> None:
        await self._database.rows("DELETE FROM socket_events WHERE player = %s", player)
        await purge_chat(self._bus, player)
        await FORGET.ask(self._bus, player)
        await WITHDRAW_EVERYWHERE.ask(self._bus, player)
        for table in await self._unended_tables(player):
            with suppress(Refused):  # it never opened
                await referee_at(table).withdraw.ask(self._bus, SeatRequest(table, player), REFEREE_TIMEOUT)
        await FORGET_COACHING.ask(self._bus, player)

    async def _unended_tables(self, player: str) -> set[str]:
        waiting = {table for (table,) in await self._database.rows(_WAITING_TABLES, player, player)}
        known = await unended_tables(lambda call, query: call.ask(self._bus, query), player)
        return waiting | {each.table for each in known}


async def erase_again(database: Database, players: Collection[str]) -> int:
    """For a restore. Returns how many of them it had brought back. The running lobby clears up the rest."""
    query = "SELECT id, name FROM players WHERE id = ANY(%s) AND name <> ''"
    found = await database.rows(query, list(players))
    for player, name in found:
        async with database.transaction() as transaction:
            await _erase_rows(transaction, player, name)
    return len(found)


async def _erase_rows(transaction: Transaction, player: str, name: str) -> list[str]:
    """Returns whom they had asked to be friends."""
    await leave_every_club(transaction, player)
    unfriended = await transaction.rows(_END_FRIENDSHIPS, player, player)
    await transaction.write(
        (_EMPTY, [(player,)]),
        ("DELETE FROM blocks WHERE player = %s OR blocked = %s", [(player, player)]),
        ("DELETE FROM seeks WHERE player = %s", [(player,)]),
        (_FORGET_ADDRESSES, [(player,)]),
        revoke_invitations_of(player),
        ("UPDATE acts SET old_name = NULL WHERE player = %s", [(player,)]),
        delete_guesses(skeleton_of(name)),
        delete_sessions(player),
    )
    return [friend for (friend,) in unfriended]
