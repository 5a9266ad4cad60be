"""A season's table, added up from the index."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from msgspec import convert

from kahvehane.contracts import seasons
from kahvehane.contracts.named_players import NAMED_PLAYERS
from kahvehane.contracts.seasons import Season, SeasonResult, SeasonRow, SeasonTable
from kahvehane.contracts.tournaments import TournamentSummary
from kahvehane.messaging.bus import Bus
from kahvehane.refusal import Refused
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane.tournament.events import Terms, is_named
from kahvehane.tournament.season import season_table

MAX_PLACES = 20_000

_FINISHED = """
    SELECT id, terms, players, started_at FROM tournaments
    WHERE club = %s AND phase = 'finished' AND started_at >= %s AND started_at < %s
    ORDER BY started_at, id LIMIT %s
"""
_PLACES = """
    SELECT player, array_position(%(ids)s, tournament) - 1, place FROM entrants
    WHERE tournament = ANY(%(ids)s) AND place IS NOT NULL ORDER BY player LIMIT %(most)s
"""


async def accounts_of(bus: Bus, players: Iterable[str]) -> dict[str, str]:
    """Each player's account. For a name that is joined to none, the id of its person."""
    found = {player: player for player in players}
    if named := list(filter(is_named, found)):
        found |= {each.id: each.account or each.person for each in await NAMED_PLAYERS.ask(bus, named)}
    return found


class SeasonTables:
    """Nothing is stored for a season, so a correction or a joined name shows in it at once."""

    def __init__(self, database: Database, bus: Bus, timezone: str) -> None:
        self._database = database
        self._bus = bus
        self._zone = ZoneInfo(timezone)

    @handles(seasons.SEASON_TABLE)
    async def table(self, season: Season) -> SeasonTable:
        days = (self._start_of(season.first_day), self._start_of(season.last_day + timedelta(days=1)))
        most = seasons.MAX_TOURNAMENTS_IN_A_SEASON
        finished = [
            TournamentSummary(each, convert(terms, Terms), "finished", players, started_at=started_at)
            for each, terms, players, started_at in await self._database.rows(
                _FINISHED, season.club, *days, most + 1
            )
        ]
        places = await self._database.rows(_PLACES, ids=[each.id for each in finished], most=MAX_PLACES + 1)
        if len(finished) > most or len(places) > MAX_PLACES:
            raise seasons.SEASON_TOO_LARGE(f"a season adds up {most} tournaments and {MAX_PLACES} places")
        accounts = await accounts_of(self._bus, (player for player, _, _ in places))
        by_account = [(accounts[player], tournament, place) for player, tournament, place in places]
        rows = await asyncio.to_thread(
            season_table, by_account, season.points, season.for_playing, season.best
        )
        return SeasonTable(
            finished,
            [
                SeasonRow(rank, player, points, [SeasonResult(*each) for each in results], is_settled)
                for rank, player, points, results, is_settled in rows
            ],
        )

    async def best_first(self, club: str, at: int) -> list[str]:
        """The players of the club's latest season that has begun by then, and has a result."""
        day = datetime.fromtimestamp(at / 1000, self._zone).date()
        begun = [each for each in await seasons.SEASONS.ask(self._bus, club) if each.first_day <= day]
        for season in begun[:2]:
            with suppress(Refused):  # it is too large, and the tournament must start all the same
                if rows := (await self.table(season)).rows:
                    return [row.player for row in rows]
        return []

    def _start_of(self, day: date) -> int:
        return 1000 * int(datetime.combine(day, time(), self._zone).timestamp())
