"""Reading the ledger: the boards of a week, a month and a year, and the Elo ranking."""

from datetime import date, datetime, timedelta
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from msgspec.structs import asdict

from kahvehane.config.settings import Settings
from kahvehane.contracts import rewards
from kahvehane.contracts.rewards import Board, BoardQuery, Period, Place, RankedPlayer, Ranking
from kahvehane.log.playtime import wall_time
from kahvehane.runtime.database import Database
from kahvehane_projections.rewards.rules import day_of, monday_of

T = TypeVar("T", Place, RankedPlayer)
_LAST_DAY = date(9000, 1, 1)  # far enough from the calendar's ends to step a year either way
_FIRST_DAY = date(1000, 1, 1)
_DAYS_PAST_THE_END = {"week": 7, "month": 31, "year": 366}

_IS_SHOWN = "player <> ALL(%(hidden)s) AND (%(only)s::text[] IS NULL OR player = ANY(%(only)s))"
_IS_PROVISIONAL = f"""NOT EXISTS (
    SELECT FROM shares WHERE player = standings.player AND game = standings.game AND rating IS NOT NULL
    OFFSET {rewards.PROVISIONAL_UNTIL - 1}
)"""
# Weeks are kept as results come in, since they are read most. Longer periods are summed when asked for.
_IN_WEEK = "SELECT player, cekirdek, wins FROM weeks WHERE game = %(game)s AND week = %(week)s"
_BETWEEN = """
    SELECT player, sum(cekirdek) AS cekirdek, count(*) FILTER (WHERE won) AS wins FROM shares
    WHERE game = %(game)s AND rating IS NOT NULL AND cekirdek > 0
      AND ended_at >= %(start)s AND ended_at < %(end)s
    GROUP BY player
"""
_PLACES = f"""
    SELECT position, rank, player, placed.cekirdek, placed.wins, rating, {_IS_PROVISIONAL} FROM (
        SELECT *, rank() OVER (ORDER BY cekirdek DESC),
               row_number() OVER (ORDER BY cekirdek DESC, wins DESC, player) AS position
        FROM earned WHERE {_IS_SHOWN}
    ) AS placed JOIN standings USING (player)
    WHERE game = %(game)s AND (position <= %(places)s OR player = %(asker)s) ORDER BY position
"""
_WEEKS_BESIDE = """
    SELECT (SELECT max(week) FROM weeks WHERE game = %(game)s AND week < %(week)s),
           (SELECT min(week) FROM weeks WHERE game = %(game)s AND week > %(week)s)
"""
_MATCHES_BESIDE = """
    WITH rated AS NOT MATERIALIZED (SELECT ended_at FROM shares WHERE game = %(game)s AND rating IS NOT NULL)
    SELECT (SELECT max(ended_at) FROM rated WHERE ended_at < %(start)s),
           (SELECT min(ended_at) FROM rated WHERE ended_at >= %(end)s)
"""
_RANKING = f"""
    SELECT * FROM (
        SELECT row_number() OVER (ORDER BY rating DESC, player) AS position,
               rank() OVER (ORDER BY rating DESC), player, rating, wins, losses
        FROM standings WHERE game = %(game)s AND {_IS_SHOWN}
          AND player IN (SELECT player FROM shares
                         WHERE game = %(game)s AND rating IS NOT NULL AND ended_at >= %(since)s)
          AND (wins + losses >= {rewards.PROVISIONAL_UNTIL} OR NOT {_IS_PROVISIONAL})
    ) AS ranked WHERE position <= %(places)s OR player = %(asker)s ORDER BY position
"""


def first_day_of(period: Period, day: date) -> date:
    day = min(max(day, _FIRST_DAY), _LAST_DAY)
    if period == "week":
        return monday_of(day)
    return day.replace(day=1) if period == "month" else day.replace(month=1, day=1)


class Boards:
    """Handlers for boards and rankings."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._rows = database.rows
        self._timezone = settings.timezone
        self._active_for = timedelta(days=settings.ranking_days)

    async def board(self, call: BoardQuery) -> Board:
        game = call.game
        current = self._period_at(call.period, wall_time())
        first = first_day_of(call.period, call.day) if call.day else current
        if call.period == "week":
            rows = await self._rows(f"WITH earned AS ({_IN_WEEK}) {_PLACES}", week=first, **asdict(call))
            [(earlier, later)] = await self._rows(_WEEKS_BESIDE, game=game, week=first)
        else:
            start = self._midnight(first)
            end = self._midnight(
                first_day_of(call.period, first + timedelta(_DAYS_PAST_THE_END[call.period]))
            )
            rows = await self._rows(
                f"WITH earned AS ({_BETWEEN}) {_PLACES}", start=start, end=end, **asdict(call)
            )
            [beside] = await self._rows(_MATCHES_BESIDE, game=game, start=start, end=end)
            earlier, later = (None if at is None else self._period_at(call.period, at) for at in beside)
        later = later or (current if first < current else None)
        return Board(game, first, earlier, later, *_leaders_and_own(Place, rows, call), call.period)

    async def ranking(self, call: BoardQuery) -> Ranking:
        since = wall_time() - self._active_for // timedelta(milliseconds=1)
        rows = await self._rows(_RANKING, since=since, **asdict(call))
        return Ranking(call.game, *_leaders_and_own(RankedPlayer, rows, call))

    def _period_at(self, period: Period, at: int) -> date:
        return first_day_of(period, day_of(at, self._timezone))

    def _midnight(self, day: date) -> int:
        return 1000 * int(datetime(day.year, day.month, day.day, tzinfo=ZoneInfo(self._timezone)).timestamp())


def _leaders_and_own(
    kind: type[T], rows: list[tuple[Any, ...]], call: BoardQuery
) -> tuple[list[T], T | None]:
    """Each row begins with its position."""
    places = {position: kind(*row) for position, *row in rows}
    leaders = [place for position, place in places.items() if position <= call.places]
    return leaders, next((place for place in places.values() if place.player == call.asker), None)
