"""Erasing a player: in every feature of the lobby, and in every service that declares an `ErasureCall`."""

import asyncio
from collections.abc import Awaitable, Collection
from contextlib import suppress

from kahvehane.contracts import Nothing, declared
from kahvehane.contracts.accounts import ERASE, WRONG_PASSWORD, ErasureCall
from kahvehane.contracts.portal import OPERATORS_ERASURE, ErasureOrder
from kahvehane.contracts.text import clean_text
from kahvehane.log.playtime import wall_time
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.messaging.news import announce
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.jobs import run_for_each
from kahvehane_lobby.accounts.players import PlayerDirectory
from kahvehane_lobby.feature import ANSWER_WITHIN, Announcements, features
from kahvehane_lobby.moderation.recording import ActRow, record_act

# They may have registered, or changed their password, since they were asked for it.
_IS_CONFIRMED = """
    SELECT 1 FROM players WHERE id = %s AND confirmed_hash IS NOT DISTINCT FROM password_hash
    FOR NO KEY UPDATE
"""
_LOCK_NAME = "SELECT name FROM players WHERE id = %s FOR NO KEY UPDATE"
_BEGIN = "UPDATE players SET erased_at = now(), erasure_finished = false WHERE id = %s"
_UNFINISHED = """
    SELECT id FROM players
    WHERE name = '' AND NOT erasure_finished AND coalesce(erased_at < now() - interval '10 seconds', true)
"""
_FINISH = "UPDATE players SET erasure_finished = true, erased_at = coalesce(erased_at, now()) WHERE id = %s"


class Erasure:
    """The handler that erases a player, and the background job that finishes it."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    @handles(ERASE)
    async def erase(self, player: str) -> Nothing:
        async with self._database.transaction() as transaction:
            if not await transaction.rows(_IS_CONFIRMED, player):
                raise WRONG_PASSWORD()
            await transaction.rows(_BEGIN, player)
            announcements = await erase_rows(transaction, player)
        await self._follow_up(player, announcements)
        return Nothing()

    @handles(OPERATORS_ERASURE)
    async def erase_as_operator(self, order: ErasureOrder) -> Nothing:
        """It needs no password, and is recorded as an act. One who is erased already is left as they are."""
        reason = clean_text(order.reason) if order.reason else ""
        player = (await PlayerDirectory(self._database).by_id_or_name(order.player)).id
        async with self._database.transaction() as transaction:
            if not any(await transaction.column(_LOCK_NAME, player)):
                return Nothing()
            act = ActRow(f"erasure/{player}", wall_time(), None, player, "erase", reason)
            await record_act(transaction, act, told=())
            await transaction.rows(_BEGIN, player)
            announcements = await erase_rows(transaction, player)
        await self._follow_up(player, announcements)
        return Nothing()

    async def _follow_up(self, player: str, announcements: Announcements) -> None:
        for listener, topic in announcements:
            await announce(self._bus, listener, topic)
        with suppress(Unavailable, TimeoutError):  # `finish` does the rest
            await asyncio.wait_for(self._erase_elsewhere(player), ANSWER_WITHIN)

    async def finish(self) -> None:
        """Erase once more, when whatever was under way at the time has landed."""
        await run_for_each(self._finish, await self._database.column(_UNFINISHED))

    async def _finish(self, player: str) -> None:
        async with self._database.transaction() as transaction:
            await erase_rows(transaction, player)
        await self._erase_elsewhere(player)
        await self._database.rows(_FINISH, player)

    async def _erase_elsewhere(self, player: str) -> None:
        steps = [each.erase_elsewhere(self._database, self._bus, player) for each in features()]
        await _side_by_side(*steps, erase_in_services(self._bus, player))


async def erase_rows(transaction: Transaction, player: str) -> Announcements:
    await transaction.rows("SELECT FROM players WHERE id = %s FOR NO KEY UPDATE", player)
    return [each for feature in features() for each in await feature.erase(transaction, player) or ()]


async def erase_in_services(bus: Bus, player: str) -> None:
    await _side_by_side(*(call.ask(bus, player) for call in declared(ErasureCall)))


async def _side_by_side(*steps: Awaitable[object]) -> None:
    """A service that is down holds up no other. The first failure is raised when all have ended."""
    for outcome in await asyncio.gather(*steps, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome


async def erase_again(database: Database, players: Collection[str]) -> int:
    """For a restore. Returns how many of them it had brought back. The running lobby does the rest."""
    found = await database.column("SELECT id FROM players WHERE id = ANY(%s) AND name <> ''", list(players))
    for player in found:
        async with database.transaction() as transaction:
            await transaction.rows(_BEGIN, player)
            await erase_rows(transaction, player)
    return len(found)
