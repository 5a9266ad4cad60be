"""Erasing a player, and then seeing that nothing of theirs is left and nobody waits for them."""

import asyncio
from collections.abc import Collection
from contextlib import suppress

from kahvehane.contracts import Nothing
from kahvehane.contracts.accounts import WRONG_PASSWORD
from kahvehane.contracts.inbox import FORGET
from kahvehane.contracts.reviews import FORGET_COACHING
from kahvehane.log.streams import CHAT_KEPT_SECONDS, CHAT_STREAM, chat_subject, read_last
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.messaging.news import announce
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.jobs import run_for_each
from kahvehane_lobby.clubs.leaving import leave_every_club
from kahvehane_lobby.departures import ANSWER_WITHIN, Departures
from kahvehane_lobby.moderation.invitations import revoke_invitations_of
from kahvehane_lobby.people.guesses import delete_guesses
from kahvehane_lobby.people.names import skeleton_of
from kahvehane_lobby.people.sessions import delete_sessions
from kahvehane_lobby.social.chat_log import purge_chat
from kahvehane_lobby.tournaments import forget_words_of

FINISH_EVERY = 10

# They may have registered, or changed their password, since they were asked for it.
_CONFIRMED = """
    SELECT name FROM players WHERE id = %s AND confirmed_hash IS NOT DISTINCT FROM password_hash
    FOR NO KEY UPDATE
"""
_EMPTY = """
    UPDATE players SET name = '', name_key = NULL, skeleton = NULL, password_hash = NULL,
        recovery_hash = NULL, confirmed_hash = NULL, former_skeletons = '{}', is_moderator = false,
        avatar = '', appear_offline = false, challenges_from = 'anyone', mute_reason = '', ban_reason = '',
        erased_at = now(), erasure_finished = false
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
_LATELY_ERASED = "SELECT id FROM players WHERE name = '' AND erased_at > now() - make_interval(secs => %s)"


class Erasure:
    """Handlers and background work for erasing players."""

    def __init__(self, database: Database, bus: Bus, departures: Departures) -> None:
        self._database = database
        self._bus = bus
        self._departures = departures

    async def erase(self, player: str) -> Nothing:
        async with self._database.transaction() as transaction:
            if not (confirmed := await transaction.rows(_CONFIRMED, player)):
                raise WRONG_PASSWORD()
            [(name,)] = confirmed
            unfriended = await _erase_rows(transaction, player, name)
        await announce(self._bus, player, "access")
        for friend in unfriended:
            await announce(self._bus, friend, "friendships")
        with suppress(Unavailable, TimeoutError):  # `finish` does the rest
            await asyncio.wait_for(self._clear_up(player), ANSWER_WITHIN)
        return Nothing()

    async def finish(self) -> None:
        """Clear up once more, when whatever was under way during an erasure has landed."""

        async def finish_one(player: str) -> None:
            await self._clear_up(player)
            await self._database.rows(_FINISH, player)

        await run_for_each(finish_one, [player for (player,) in await self._database.rows(_UNFINISHED)])

    async def purge_chat_again(self) -> None:
        """A crash of NATS can undo a purge. Readers leave such lines out meanwhile."""
        for (player,) in await self._database.rows(_LATELY_ERASED, CHAT_KEPT_SECONDS):
            if await read_last(self._bus, CHAT_STREAM, chat_subject("*", player)):
                await purge_chat(self._bus, player)

    async def _clear_up(self, player: str) -> None:
        await self._database.rows("DELETE FROM socket_events WHERE player = %s", player)
        await self._database.write(*forget_words_of(player))
        await purge_chat(self._bus, player)
        await FORGET.ask(self._bus, player)
        await self._departures.withdraw_from_site(player)
        await FORGET_COACHING.ask(self._bus, player)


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
        ("UPDATE invitations SET label = '' WHERE moderator = %s", [(player,)]),
        ("UPDATE acts SET old_name = NULL WHERE player = %s", [(player,)]),
        ("DELETE FROM act_notices WHERE player = %s", [(player,)]),
        *forget_words_of(player),
        delete_guesses(skeleton_of(name)),
        delete_sessions(player),
    )
    return [friend for (friend,) in unfriended]
