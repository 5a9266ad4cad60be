"""A player's errors, brought back a few each day, and less often each time that they are answered well."""

from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import convert, to_builtins
from psycopg.types.json import Jsonb

from kahvehane.contracts import PlayerRequest
from kahvehane.contracts.http import NOT_FOUND
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane_tavla.api.analysis import Analysis, AnalysisRequest, Attempt
from kahvehane_tavla.api.practice import Practice, Problem
from kahvehane_tavla.bot.cube import is_answer
from kahvehane_tavla.coach.analyst import Analyst

A_DAY = 10
MAX_KEPT = 500
GAPS = (1, 3, 7, 21, 60, 180)
"""The days until the next try: the first after a wrong answer, and one further after each right one."""

_ADD = """
    INSERT INTO problems (player, id, problem, loss, due) VALUES (%s, %s, %s, %s, %s) ON CONFLICT DO NOTHING
"""
_TRIM = """
    DELETE FROM problems WHERE (player, id) IN (
        SELECT player, id FROM problems WHERE player = %s ORDER BY gap, added_at DESC, loss DESC OFFSET %s
    )
"""
_COUNTS = """
    SELECT count(*) FILTER (WHERE tried_on = %s), count(*), min(due) FROM problems WHERE player = %s
"""
_DUE = "SELECT problem FROM problems WHERE player = %s AND due <= %s ORDER BY due, loss DESC, id LIMIT %s"
_ONE = "SELECT problem, gap FROM problems WHERE player = %s AND id = %s"
# Only the day's first try counts, since a later one has seen the answer.
_TRIED = """
    UPDATE problems SET tried_on = %(today)s, gap = %(gap)s, due = %(due)s
    WHERE player = %(player)s AND id = %(id)s AND due <= %(today)s
"""


def next_gap(gap: int, right: bool) -> int:
    if not right:
        return GAPS[0]
    return next((each for each in GAPS[1:] if each > gap), GAPS[-1])


class PracticeStore:
    """Handlers for the daily practice. A day is the site's."""

    def __init__(self, database: Database, analyst: Analyst, timezone: str) -> None:
        self._database = database
        self._analyst = analyst
        self._zone = ZoneInfo(timezone)

    async def add(self, player: str, problems: list[Problem]) -> None:
        rows = [(player, each.id, Jsonb(to_builtins(each)), each.loss, self._date()) for each in problems]
        await self._database.write((_ADD, rows), (_TRIM, [(player, MAX_KEPT)]))

    async def today(self, player: str) -> Practice:
        today = self._date()
        [(done, kept, first_due)] = await self._database.rows(_COUNTS, today, player)
        due = await self._database.column(_DUE, player, today, max(0, A_DAY - done))
        next_day = first_due and max(first_due, today + timedelta(days=1))
        return Practice(convert(due, list[Problem]), done, kept, next_day)

    async def answer(self, call: PlayerRequest[tuple[str, Attempt]]) -> Analysis:
        which, attempt = call.body
        if not (found := await self._database.rows(_ONE, call.player, which)):
            raise NOT_FOUND("you have no such position to practise")
        [(stored, gap)] = found
        problem = convert(stored, Problem)
        if attempt.cube and problem.played.cube and is_answer(attempt.cube) != is_answer(problem.played.cube):
            raise Refused("not_your_turn", "that is the other player's decision")
        analysis = await self._analyst.analyse(AnalysisRequest(problem.position, attempt))
        assert analysis.attempt
        today = self._date()
        gap = next_gap(gap, analysis.attempt.right)
        due = today + timedelta(days=gap)
        await self._database.rows(_TRIED, today=today, gap=gap, due=due, player=call.player, id=which)
        return analysis

    async def all_of(self, player: str) -> list[dict[str, Any]]:
        query = "SELECT problem, tried_on, due FROM problems WHERE player = %s ORDER BY added_at"
        rows = await self._database.rows(query, player)
        return [problem | {"tried_on": tried_on, "due": due} for problem, tried_on, due in rows]

    async def forget(self, player: str) -> None:
        await self._database.rows("DELETE FROM problems WHERE player = %s", player)

    def _date(self) -> date:
        return datetime.now(self._zone).date()
