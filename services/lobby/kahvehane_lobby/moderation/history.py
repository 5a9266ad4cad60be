"""Reading what moderators have done, and what they need to know of an account."""

from datetime import datetime
from typing import Any

from kahvehane.contracts import moderation
from kahvehane.contracts.moderation import (
    AccountFacts,
    Act,
    ActOnMe,
    Acts,
    ActsOnMe,
    AnnulmentQuery,
    Restriction,
)
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane.table.timing import milliseconds
from kahvehane_lobby.accounts.addresses import Addresses
from kahvehane_lobby.accounts.players import PlayerDirectory
from kahvehane_lobby.moderation.reports import Reports

PAGE = 20
SHOWN_OF_A_PLAYER = 100

_TOLD_COLUMNS = 'number, at, measure, reason, until, table_id AS "table", old_name, club, tournament, room'
_ACTS = f"SELECT {_TOLD_COLUMNS}, player, moderator FROM acts"
_ON_PLAYER = f"{_ACTS} WHERE player = %s ORDER BY number DESC LIMIT %s"
_TOLD_TO = f"""
    SELECT {_TOLD_COLUMNS} FROM act_notices JOIN acts ON number = act
    WHERE act_notices.player = %s ORDER BY act DESC LIMIT %s
"""
_ANNULMENT_REASON = """
    SELECT reason FROM acts
    WHERE at = %s AND (table_id = %s OR (measure = 'annul_all' AND player = ANY(%s))) ORDER BY number LIMIT 1
"""
_ACCOUNT = """
    SELECT (1000 * extract(epoch FROM created_at))::bigint, is_moderator,
           muted_until > now(), CASE WHEN isfinite(muted_until) THEN muted_until END,
           banned_until > now(), CASE WHEN isfinite(banned_until) THEN banned_until END
    FROM players WHERE id = %s
"""


class ActHistory:
    """Handlers that read the table of acts."""

    def __init__(self, database: Database, reports: Reports, addresses: Addresses) -> None:
        self._database = database
        self._directory = PlayerDirectory(database)
        self._reports = reports
        self._addresses = addresses

    async def made_by(self, request: str) -> Act | None:
        found = await self._with_names(await self._database.rows(f"{_ACTS} WHERE request = %s", request))
        return found[0] if found else None

    @handles(moderation.ACTS)
    async def newest(self, offset: int) -> Acts:
        rows = await self._database.rows(f"{_ACTS} ORDER BY number DESC LIMIT %s OFFSET %s", PAGE + 1, offset)
        return Acts(await self._with_names(rows[:PAGE]), offset + PAGE if len(rows) > PAGE else None)

    @handles(moderation.ACTS_ON)
    async def told_to(self, player: str) -> ActsOnMe:
        acts = await self._database.objects(ActOnMe, _TOLD_TO, player, SHOWN_OF_A_PLAYER)
        return ActsOnMe(acts, await self._reports.handled_for(player))

    @handles(moderation.ANNULMENT_REASON)
    async def annulment_reason(self, call: AnnulmentQuery) -> str:
        found = await self._database.column(_ANNULMENT_REASON, call.at, call.table, call.players)
        return str(found[0]) if found else ""

    @handles(moderation.ACCOUNT_FACTS)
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
            address_gap=await self._addresses.gap_in_evidence(player.id),
            reports=await self._reports.on(player.id, closed=False),
            closed_reports=await self._reports.on(player.id, closed=True),
            acts=await self._with_names(await self._database.rows(_ON_PLAYER, player.id, SHOWN_OF_A_PLAYER)),
        )

    async def _with_names(self, rows: list[tuple[Any, ...]]) -> list[Act]:
        ids = {each for *_, player, moderator in rows for each in (player, moderator) if each}
        people = {each.id: each for each in await self._directory.named(list(ids))} if ids else {}
        return [Act(*told, player=people.get(player), moderator=people.get(by)) for *told, player, by in rows]


def _restriction(until: datetime | None) -> Restriction:
    return Restriction(milliseconds(until.timestamp()) if until else None)
