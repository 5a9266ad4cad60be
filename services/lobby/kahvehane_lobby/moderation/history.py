"""Reading what moderators have done, and what they need to know of an account."""

from datetime import datetime
from typing import Any

from kahvehane.api import Nothing
from kahvehane.api.moderation import AccountFacts, Act, ActOnMe, Acts, ActsOnMe, Restriction
from kahvehane.bus import Bus
from kahvehane.messages import PlayerRequest
from kahvehane.news import announce
from kahvehane.runtime.database import Database
from kahvehane.table.timing import milliseconds
from kahvehane_lobby.moderation.reports import Reports
from kahvehane_lobby.people.addresses import Addresses
from kahvehane_lobby.people.players import PlayerDirectory

PAGE = 20
SHOWN_OF_A_PLAYER = 100

_TOLD = "number, at, measure, reason, until, table_id, old_name, coalesce(seen, false)"
_ACTS = f"SELECT {_TOLD}, player, moderator FROM acts"
_ON_PLAYER = f"{_ACTS} WHERE player = %s ORDER BY number DESC LIMIT %s"
_TOLD_TO = f"SELECT {_TOLD} FROM acts WHERE player = %s AND seen IS NOT NULL ORDER BY number DESC LIMIT %s"
_ACCOUNT = """
    SELECT (1000 * extract(epoch FROM created_at))::bigint, is_moderator,
           muted_until > now(), CASE WHEN isfinite(muted_until) THEN muted_until END,
           banned_until > now(), CASE WHEN isfinite(banned_until) THEN banned_until END
    FROM players WHERE id = %s
"""


class ActHistory:
    """Handlers that read the table of acts."""

    def __init__(
        self, database: Database, bus: Bus, directory: PlayerDirectory, reports: Reports, addresses: Addresses
    ) -> None:
        self._database = database
        self._bus = bus
        self._directory = directory
        self._reports = reports
        self._addresses = addresses

    async def made_by(self, request: str) -> Act | None:
        found = await self._with_names(await self._database.rows(f"{_ACTS} WHERE request = %s", request))
        return found[0] if found else None

    async def newest(self, offset: int) -> Acts:
        rows = await self._database.rows(f"{_ACTS} ORDER BY number DESC LIMIT %s OFFSET %s", PAGE + 1, offset)
        return Acts(await self._with_names(rows[:PAGE]), offset + PAGE if len(rows) > PAGE else None)

    async def told_to(self, player: str) -> ActsOnMe:
        rows = await self._database.rows(_TOLD_TO, player, SHOWN_OF_A_PLAYER)
        return ActsOnMe([ActOnMe(*row) for row in rows])

    async def mark_seen(self, call: PlayerRequest[int]) -> Nothing:
        statement = "UPDATE acts SET seen = true WHERE player = %s AND NOT seen AND number <= %s"
        await self._database.rows(statement, call.player, call.body)
        await announce(self._bus, call.player, "moderation")
        return Nothing()

    async def account_facts(self, player_id: str) -> AccountFacts:
        player = await self._directory.one(player_id)
        [row] = await self._database.rows(_ACCOUNT, player.id)
        created_at, is_moderator, is_muted, muted_until, is_banned, banned_until = row
        return AccountFacts(
            player,
            created_at,
            is_moderator,
            mute=_restriction(muted_until) if is_muted else None,
            ban=_restriction(banned_until) if is_banned else None,
            same_address=await self._addresses.shared_with(player.id),
            reports=await self._reports.on(player.id),
            acts=await self._with_names(await self._database.rows(_ON_PLAYER, player.id, SHOWN_OF_A_PLAYER)),
        )

    async def _with_names(self, rows: list[tuple[Any, ...]]) -> list[Act]:
        ids = {each for *_, player, moderator in rows for each in (player, moderator) if each}
        people = {each.id: each for each in await self._directory.named(list(ids))} if ids else {}
        acts = []
        for *told, player, moderator in rows:
            columns: list[Any] = [*told, people[player], people.get(moderator)]
            acts.append(Act(*columns))
        return acts


def _restriction(until: datetime | None) -> Restriction:
    return Restriction(milliseconds(until.timestamp()) if until else None)
