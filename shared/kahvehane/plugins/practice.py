"""A player's errors, brought back a few each day, and less often each time that they are answered well."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Any, Generic, Protocol, TypeVar
from zoneinfo import ZoneInfo

from msgspec import convert, to_builtins
from psycopg.types.json import Jsonb

from kahvehane.contracts.http import NOT_FOUND
from kahvehane.contracts.reviews import DailyPractice
from kahvehane.runtime.database import Database

D = TypeVar("D", bound=DailyPractice[Any])
P = TypeVar("P")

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
_ONE = "SELECT problem FROM problems WHERE player = %s AND id = %s"
_GAP = "SELECT gap FROM problems WHERE player = %s AND id = %s"
# Only the day's first try counts, since a later one has seen the answer.
_TRIED = """
    UPDATE problems SET tried_on = %(today)s, gap = %(gap)s, due = %(due)s
    WHERE player = %(player)s AND id = %(id)s AND due <= %(today)s
"""


def next_gap(gap: int, right: bool) -> int:
    if not right:
        return GAPS[0]
    return next((each for each in GAPS[1:] if each > gap), GAPS[-1])


class Problem(Protocol):
    """A game's own struct for a position in which a player went wrong."""

    @property
    def id(self) -> str: ...

    @property
    def loss(self) -> float:
        """Of those that are due on one day, the costliest come first."""


class PracticeStore(Generic[D]):
    """The daily practice, in the table `problems` of a coach's schema. A day is the site's."""

    def __init__(self, database: Database, kind: type[D], timezone: str, max_kept: int = MAX_KEPT) -> None:
        self._database = database
        self._kind = kind
        self._zone = ZoneInfo(timezone)
        self._max_kept = max_kept

    async def add(self, player: str, problems: Sequence[Problem]) -> None:
        rows = [(player, each.id, Jsonb(to_builtins(each)), each.loss, self._date()) for each in problems]
        await self._database.write((_ADD, rows), (_TRIM, [(player, self._max_kept)]))

    async def today(self, player: str) -> D:
        today = self._date()
        [(done, kept, first_due)] = await self._database.rows(_COUNTS, today, player)
        due = await self._database.column(_DUE, player, today, max(0, A_DAY - done))
        next_day = first_due and max(first_due, today + timedelta(days=1))
        practice: D = convert(DailyPractice(due, done, kept, next_day), self._kind, from_attributes=True)
        return practice

    async def problem(self, player: str, which: str, kind: type[P]) -> P:
        if not (found := await self._database.column(_ONE, player, which)):
            raise NOT_FOUND("you have no such position to practise")
        return convert(found[0], kind)

    async def note_answer(self, player: str, which: str, right: bool) -> None:
        today = self._date()
        for last_gap in await self._database.column(_GAP, player, which):
            gap = next_gap(last_gap, right)
            due = today + timedelta(days=gap)
            await self._database.rows(_TRIED, today=today, gap=gap, due=due, player=player, id=which)

    async def all_of(self, player: str) -> list[dict[str, Any]]:
        query = "SELECT problem, tried_on, due FROM problems WHERE player = %s ORDER BY added_at"
        rows = await self._database.rows(query, player)
        return [problem | {"tried_on": tried_on, "due": due} for problem, tried_on, due in rows]

    async def forget(self, player: str) -> None:
        await self._database.rows("DELETE FROM problems WHERE player = %s", player)

    def _date(self) -> date:
        return datetime.now(self._zone).date()
