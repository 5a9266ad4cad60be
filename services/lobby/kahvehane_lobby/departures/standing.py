"""After a ban, or the loss of a club's membership: no table or tournament goes on waiting for the player."""

import asyncio
from contextlib import suppress

from kahvehane.contracts.referee import REFEREE_TIMEOUT, SeatRequest, referee_at
from kahvehane.contracts.table_lists import unended_tables
from kahvehane.contracts.tournaments import WITHDRAW_EVERYWHERE, Withdrawal
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.messaging.news import announce
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Batch, Database
from kahvehane.runtime.jobs import run_for_each
from kahvehane_lobby.departures.withdrawing import waiting_tables_of
from kahvehane_lobby.feature import ANSWER_WITHIN

_DEPART = "INSERT INTO departures VALUES (%s, %s) ON CONFLICT (player, club) DO UPDATE SET at = now()"
_DUE = "SELECT player, club, at FROM departures WHERE at < now() - interval '10 seconds'"
_FINISH = "DELETE FROM departures WHERE player = %s AND club = %s AND at = %s"
_IS_BANNED = "SELECT 1 FROM players WHERE id = %s AND banned_until > now()"
_IS_MEMBER = "SELECT 1 FROM club_members WHERE club = %s AND player = %s AND role <> 'applicant'"
_OF_CLUB = "SELECT table_id FROM club_tables WHERE club = %s AND table_id = ANY(%s)"


def departure(player: str, club: str = "") -> Batch:
    """Write it with the change that takes the standing away. With no club, they have lost the whole site."""
    return _DEPART, [(player, club)]


class Departures:
    """Withdraws players from what they may no longer take part in."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    async def begin(self, player: str, club: str = "") -> None:
        with suppress(Unavailable, TimeoutError):
            await asyncio.wait_for(self._withdraw_if_still_out(player, club), ANSWER_WITHIN)

    async def finish(self) -> None:
        """Once more, when whatever was under way at the time has landed."""

        async def finish_one(row: tuple[str, str, object]) -> None:
            player, club, _ = row
            await self._withdraw_if_still_out(player, club)
            await self._database.rows(_FINISH, *row)

        await run_for_each(finish_one, await self._database.rows(_DUE))

    async def withdraw_from_site(self, player: str) -> None:
        for table in await self._tables_of(player, in_play_too=True):
            await self._withdraw(table, player)
        await WITHDRAW_EVERYWHERE.ask(self._bus, Withdrawal(player))

    async def _withdraw_from_club(self, player: str, club: str) -> None:
        """A match that has begun is played out, unless it is a tournament's."""
        await announce(self._bus, player, "access")
        await WITHDRAW_EVERYWHERE.ask(self._bus, Withdrawal(player, club))
        tables = await self._tables_of(player, in_play_too=False)
        for table in await self._database.column(_OF_CLUB, club, list(tables)):
            await self._withdraw(table, player)

    async def _withdraw_if_still_out(self, player: str, club: str) -> None:
        if not club and await self._database.rows(_IS_BANNED, player):
            await self.withdraw_from_site(player)
        if club and not await self._database.rows(_IS_MEMBER, club, player):
            await self._withdraw_from_club(player, club)

    async def _tables_of(self, player: str, in_play_too: bool) -> set[str]:
        """A tournament's are left to the tournament, which must first know that they have withdrawn."""
        waiting = {each.table for each in await waiting_tables_of(self._database, player)}
        known = await unended_tables(lambda call, query: call.ask(self._bus, query), player)
        if not in_play_too:
            waiting -= {each.table for each in known if each.begun}
        return waiting | {
            each.table for each in known if not each.tournament and (in_play_too or not each.begun)
        }

    async def _withdraw(self, table: str, player: str) -> None:
        with suppress(Refused):  # it never opened
            await referee_at(table).withdraw.ask(self._bus, SeatRequest(table, player), REFEREE_TIMEOUT)
