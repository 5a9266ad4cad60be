"""How much a player lost by errors in each of their latest reviewed matches."""

from datetime import datetime
from typing import get_args
from zoneinfo import ZoneInfo

from msgspec import convert, to_builtins
from psycopg.types.json import Jsonb

from kahvehane.contracts import Nothing
from kahvehane.runtime.database import Database
from kahvehane.table.events import Level
from kahvehane_tavla.api.practice import (
    ErrorHistory,
    MatchErrors,
    Phase,
    PhaseErrors,
    SiteErrors,
    performance_rating,
)

SHOWN = 50
MAX_KEPT = 1000

_ADD = "INSERT INTO match_errors VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING"
_TRIM = """
    DELETE FROM match_errors WHERE (player, table_id) IN (
        SELECT player, table_id FROM match_errors WHERE player = %s ORDER BY ended_at DESC OFFSET %s
    )
"""
_LATEST = "SELECT ended_at, phases FROM match_errors WHERE player = %s ORDER BY ended_at DESC LIMIT %s"
_OF_PEOPLE = (
    "SELECT phases FROM match_errors WHERE player NOT LIKE 'computer-%%' ORDER BY ended_at DESC LIMIT %s"
)


def computer_at(level: Level) -> str:
    """The player under whom the computer's own errors are kept."""
    return f"computer-{level}"


class ErrorRates:
    """The rows behind a profile's PR."""

    def __init__(self, database: Database, timezone: str) -> None:
        self._database = database
        self._zone = ZoneInfo(timezone)

    async def add(
        self, player: str, table: str, ended_at: datetime, phases: dict[Phase, PhaseErrors]
    ) -> None:
        if phases:
            row = (player, table, ended_at, Jsonb(to_builtins(phases)))
            await self._database.write((_ADD, [row]), (_TRIM, [(player, MAX_KEPT)]))

    async def history(self, player: str) -> ErrorHistory:
        return ErrorHistory(await self._latest(player, SHOWN))

    async def of_site(self, _call: Nothing) -> SiteErrors:
        rows = await self._database.column(_OF_PEOPLE, MAX_KEPT)
        people = [each for phases in rows for each in convert(phases, dict[Phase, PhaseErrors]).values()]
        computer = {}
        for level in get_args(Level):
            matches = await self._latest(computer_at(level), SHOWN)
            computer[level] = performance_rating(
                [each for match in matches for each in match.phases.values()]
            )
        return SiteErrors(performance_rating(people), computer)

    async def all_of(self, player: str) -> list[MatchErrors]:
        return await self._latest(player, MAX_KEPT)

    async def forget(self, player: str) -> None:
        await self._database.rows("DELETE FROM match_errors WHERE player = %s", player)

    async def _latest(self, player: str, count: int) -> list[MatchErrors]:
        return [
            MatchErrors(ended_at.astimezone(self._zone).date(), convert(phases, dict[Phase, PhaseErrors]))
            for ended_at, phases in reversed(await self._database.rows(_LATEST, player, count))
        ]
