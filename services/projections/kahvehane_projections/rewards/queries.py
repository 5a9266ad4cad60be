"""Reading the ledger: a table's rewards, a player's profile and matches, and a week's board."""

from datetime import date

from kahvehane import installed
from kahvehane.api.rewards import (
    FIRST_RATING,
    Board,
    Career,
    PastMatch,
    PastMatches,
    Place,
    Profile,
    Rewards,
    Share,
    Standing,
)
from kahvehane.messages import PlayerRequest
from kahvehane.messages.projections import BoardQuery, PlayerQuery
from kahvehane.playtime import wall_time
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database, Transaction
from kahvehane_projections.rewards.rules import day_of, monday_of

PAGE = 20
GRAPHED_MATCHES = 100
GRAPHED_WEEKS = 12
PLACES = 50

_SHARES = """
    SELECT player, rank, won, rating, change, cekirdek FROM shares
    WHERE player = ANY(%s) AND sequence = %s ORDER BY seat
"""
_STANDING = "SELECT rating, wins, losses, feats, cekirdek FROM standings WHERE player = %s AND game = %s"
_RATINGS = """
    SELECT ended_at, rating, rating - change FROM shares
    WHERE player = %s AND game = %s AND rating IS NOT NULL ORDER BY sequence DESC LIMIT %s
"""
_WEEKS = "SELECT week, cekirdek FROM weeks WHERE player = %s AND game = %s ORDER BY week DESC LIMIT %s"
_RIVALRY = "SELECT player, times FROM rivalries WHERE (player, rival) IN ((%s, %s), (%s, %s)) AND game = %s"
_MATCHES = """
    SELECT CASE WHEN listed OR %s = ANY(players) THEN table_id END,
           results.game, options, results.ended_at, reason, players, scores, why,
           player, rank, won, rating, change, cekirdek
    FROM (SELECT * FROM shares WHERE player = %s ORDER BY sequence DESC LIMIT %s OFFSET %s) AS theirs
    JOIN results USING (sequence) ORDER BY sequence DESC
"""
_LEADERS = """
    SELECT rank() OVER (ORDER BY top.cekirdek DESC), player, top.cekirdek, top.wins, rating
    FROM (SELECT * FROM weeks WHERE game = %s AND week = %s AND player <> ALL(%s)
          ORDER BY cekirdek DESC, wins DESC, player LIMIT %s) AS top
    JOIN standings USING (player, game) ORDER BY top.cekirdek DESC, top.wins DESC, player
"""
_PLACE = """
    SELECT 1 + (SELECT count(*) FROM weeks
                WHERE game = mine.game AND week = mine.week AND cekirdek > mine.cekirdek
                  AND player <> ALL(%s)),
           player, mine.cekirdek, mine.wins, rating
    FROM weeks AS mine JOIN standings USING (player, game) WHERE player = %s AND game = %s AND week = %s
"""
_NEIGHBOURS = """
    SELECT (SELECT max(week) FROM weeks WHERE game = %s AND week < %s),
           (SELECT min(week) FROM weeks WHERE game = %s AND week > %s)
"""


async def rewards_at(source: Database | Transaction, table: str) -> Rewards:
    query = "SELECT sequence, players, why, note FROM results WHERE table_id = %s"
    for sequence, players, why, note in await source.rows(query, table):
        return Rewards(why, [Share(*row) for row in await source.rows(_SHARES, players, sequence)], note)
    raise Refused("not_counted", "a table is counted a moment after it ends")


class RewardQueries:
    """Handlers that read the ledger."""

    def __init__(self, database: Database, timezone: str) -> None:
        self._database = database
        self._rows = database.rows
        self._timezone = timezone

    async def rewards(self, table: str) -> Rewards:
        return await rewards_at(self._database, table)

    async def rating(self, call: PlayerRequest[str]) -> int:
        found = await self._rows(_STANDING, call.player, installed.rating_pool(call.body))
        return found[0][0] if found else FIRST_RATING

    async def profile(self, call: PlayerQuery) -> Profile:
        return Profile(
            [await self._career(call.player, game, call.asker) for game in installed.rating_pools()]
        )

    async def matches(self, call: PlayerQuery) -> PastMatches:
        rows = await self._rows(_MATCHES, call.asker, call.player, PAGE + 1, call.offset)
        matches = [PastMatch(*row[:8], share=Share(*row[8:])) for row in rows[:PAGE]]  # type: ignore[misc]
        return PastMatches(matches, call.offset + PAGE if len(rows) > PAGE else None)

    async def board(self, call: BoardQuery) -> Board:
        this_week = monday_of(day_of(wall_time(), self._timezone))
        game = call.game
        week = monday_of(call.day) if call.day else this_week
        places = [Place(*row) for row in await self._rows(_LEADERS, game, week, call.hidden, PLACES)]
        mine = [Place(*row) for row in await self._rows(_PLACE, call.hidden, call.asker, game, week)]
        [(earlier, later)] = await self._rows(_NEIGHBOURS, game, week, game, week)
        return Board(
            game,
            week,
            earlier,
            later or (this_week if week < this_week else None),
            places,
            mine[0] if mine else None,
        )

    async def _career(self, player: str, game: str, asker: str | None) -> Career:
        standing = await self._rows(_STANDING, player, game)
        if not standing:
            return Career(game, Standing(), [], [], (0, 0))
        ratings: list[tuple[int, int, int]] = await self._rows(_RATINGS, player, game, GRAPHED_MATCHES)
        weeks: list[tuple[date, int]] = await self._rows(_WEEKS, player, game, GRAPHED_WEEKS)
        above = dict(await self._rows(_RIVALRY, player, asker, asker, player, game))
        return Career(
            game,
            Standing(*standing[0]),
            [(at, rating) for at, rating, _ in reversed(ratings)],
            weeks[::-1],
            (above.get(player, 0), above.get(asker, 0)),
            ratings[-1][2] if ratings else FIRST_RATING,
        )
