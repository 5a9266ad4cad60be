"""Opening, changing and deleting a season. It holds nothing about a player."""

from typing import Any

from msgspec import convert

from kahvehane.contracts import Nothing, PlayerRequest, seasons
from kahvehane.contracts.seasons import Season, SeasonChange, SeasonRules, SeasonTelevision
from kahvehane.contracts.text import clean_title
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane_lobby.clubs.roles import lock_as_admin

_YEARS = range(2000, 2200)
_SELECT = "SELECT to_jsonb(seasons) FROM seasons"
_OPEN = """
    INSERT INTO seasons VALUES (
        %(id)s, %(club)s, %(name)s, %(first_day)s, %(last_day)s, %(points)s, %(for_playing)s, %(best)s
    ) ON CONFLICT DO NOTHING
"""
_CHANGE = """
    UPDATE seasons SET name = %(name)s, first_day = %(first_day)s, last_day = %(last_day)s,
        points = %(points)s, for_playing = %(for_playing)s, best = %(best)s
    WHERE id = %(id)s AND club = %(club)s
"""


class SeasonHandlers:
    def __init__(self, database: Database) -> None:
        self._database = database

    @handles(seasons.SEASONS)
    async def of_club(self, club: str) -> list[Season]:
        found = await self._database.column(f"{_SELECT} WHERE club = %s ORDER BY first_day DESC, id", club)
        return convert(found, list[Season])

    @handles(seasons.SEASON)
    async def one(self, season: str) -> Season:
        if found := await self._database.column(f"{_SELECT} WHERE id = %s", season):
            return convert(found[0], Season)
        raise seasons.NO_SUCH_SEASON()

    @handles(seasons.OPEN_SEASON)
    async def open(self, call: PlayerRequest[SeasonChange]) -> Nothing:
        change = call.body
        assert change.rules
        async with self._database.transaction() as transaction:
            await lock_as_admin(transaction, change.club, call.player)
            await transaction.rows(_OPEN, id=change.season, club=change.club, **_columns_of(change.rules))
            if (
                len(await transaction.rows("SELECT FROM seasons WHERE club = %s", change.club))
                > seasons.MAX_SEASONS
            ):
                raise seasons.TOO_MANY_SEASONS()
        return Nothing()

    @handles(seasons.CHANGE_SEASON)
    async def change(self, call: PlayerRequest[SeasonChange]) -> Nothing:
        change = call.body
        async with self._database.transaction() as transaction:
            await lock_as_admin(transaction, change.club, call.player)
            if change.rules:
                await transaction.rows(
                    _CHANGE, id=change.season, club=change.club, **_columns_of(change.rules)
                )
            else:
                await transaction.rows(
                    "DELETE FROM seasons WHERE id = %s AND club = %s", change.season, change.club
                )
        return Nothing()

    @handles(seasons.CHANGE_SEASON_TELEVISION)
    async def change_television(self, call: PlayerRequest[SeasonTelevision]) -> Nothing:
        season = await self.one(call.body.season)
        async with self._database.transaction() as transaction:
            await lock_as_admin(transaction, season.club, call.player)
            await transaction.rows(
                "UPDATE seasons SET television = %s WHERE id = %s", call.body.key, season.id
            )
        return Nothing()


def _columns_of(rules: SeasonRules) -> dict[str, Any]:
    days = (rules.last_day - rules.first_day).days
    if not 0 <= days < seasons.MAX_SEASON_DAYS or rules.first_day.year not in _YEARS:
        raise seasons.BAD_SEASON_DAYS()
    by_place = [*rules.points, rules.for_playing]
    if by_place != sorted(by_place, reverse=True):
        raise seasons.BAD_SEASON_POINTS()
    return {
        "name": clean_title(rules.name, seasons.MAX_SEASON_NAME_LENGTH),
        "first_day": rules.first_day,
        "last_day": rules.last_day,
        "points": list(rules.points),
        "for_playing": rules.for_playing,
        "best": rules.best,
    }
