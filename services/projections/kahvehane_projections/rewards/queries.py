"""Reading the ledger: a table's rewards, and a player's profile and matches."""

from datetime import date
from typing import NamedTuple

from msgspec.structs import asdict

from kahvehane.config import installed
from kahvehane.contracts import PlayerRequest
from kahvehane.contracts.rewards import (
    FIRST_RATING,
    NOT_COUNTED,
    PROVISIONAL_UNTIL,
    Career,
    PastMatch,
    PastMatches,
    PlayerQuery,
    Profile,
    RatingQuery,
    Rewards,
    Share,
    Standing,
)
from kahvehane.runtime.database import Database, Transaction

PAGE = 20
TABLES_AT_ONCE = 200
GRAPHED_MATCHES = 100
GRAPHED_WEEKS = 12

_SHARES = """
    SELECT player, rank, won, rating, change, cekirdek FROM shares
    WHERE player = ANY(%s) AND sequence = %s ORDER BY seat
"""
_STANDING = "SELECT rating, wins, losses, feats, cekirdek FROM standings WHERE player = %s AND game = %s"
_STEPS = """
    SELECT at, rating, rating - change AS before, is_correction, counts FROM (
        (SELECT sequence, ended_at AS at, rating, change, false AS is_correction, true AS counts FROM shares
         WHERE player = %(player)s AND game = %(game)s AND rating IS NOT NULL
         ORDER BY sequence DESC LIMIT %(count)s)
        UNION ALL
        SELECT sequence, at, rating, change, is_correction, false FROM annulled_steps
        WHERE player = %(player)s AND game = %(game)s
    ) AS steps ORDER BY sequence
"""
_WEEKS = "SELECT week, cekirdek FROM weeks WHERE player = %s AND game = %s ORDER BY week DESC LIMIT %s"
_RIVALRY = """
    SELECT player, times FROM rivalries
    WHERE (player, rival) IN ((%(player)s, %(asker)s), (%(asker)s, %(player)s)) AND game = %(game)s
"""
_MATCHES = """
    SELECT CASE WHEN listed OR %(asker)s = ANY(players) THEN table_id END,
           results.game, options, results.ended_at, reason, players, scores, why,
           player, rank, won, rating, change, cekirdek
    FROM (SELECT * FROM shares WHERE player = %(player)s ORDER BY sequence DESC
          LIMIT %(count)s OFFSET %(offset)s) AS theirs
    JOIN results USING (sequence) ORDER BY sequence DESC
"""
_RECORDED = """
    SELECT table_id FROM seats JOIN results USING (table_id)
    WHERE player = %(player)s AND seat IS NOT NULL AND why IS DISTINCT FROM 'unplayed'
      AND (listed OR %(asker)s = ANY(players))
    ORDER BY sequence LIMIT %(count)s OFFSET %(offset)s
"""


class _Step(NamedTuple):
    """A change of rating."""

    at: int
    rating: int
    before: int
    is_correction: bool
    counts: bool


async def rewards_at(source: Database | Transaction, table: str) -> Rewards:
    query = "SELECT sequence, players, why, note, annulled_at FROM results WHERE table_id = %s"
    for sequence, players, why, note, annulled_at in await source.rows(query, table):
        shares = await source.objects(Share, _SHARES, players, sequence)
        return Rewards(why, shares, note, annulled_at)
    raise NOT_COUNTED()


class RewardQueries:
    """Handlers that read the ledger."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def rewards(self, table: str) -> Rewards:
        return await rewards_at(self._database, table)

    async def annulled_among(self, tables: list[str]) -> set[str]:
        query = "SELECT table_id FROM results WHERE table_id = ANY(%s) AND why = 'annulled'"
        return set(await self._database.column(query, tables))

    async def rating(self, call: PlayerRequest[str]) -> int:
        found = await self._database.objects(
            Standing, _STANDING, call.player, installed.rating_pool(call.body)
        )
        return found[0].rating if found else FIRST_RATING

    async def by_rating(self, call: RatingQuery) -> list[str]:
        query = """
            SELECT player FROM standings WHERE player = ANY(%s) AND game = %s AND wins + losses > 0
            ORDER BY rating DESC, wins DESC, player
        """
        return await self._database.column(query, call.players, installed.rating_pool(call.game))

    async def profile(self, call: PlayerQuery) -> Profile:
        return Profile(
            [await self._career(call.player, game, call.asker) for game in installed.rating_pools()]
        )

    async def matches(self, call: PlayerQuery) -> PastMatches:
        rows = await self._database.rows(_MATCHES, count=PAGE + 1, **asdict(call))
        matches = [PastMatch(*row[:8], share=Share(*row[8:])) for row in rows[:PAGE]]  # type: ignore[misc]
        return PastMatches(matches, call.offset + PAGE if len(rows) > PAGE else None)

    async def recorded_tables(self, call: PlayerQuery) -> list[str]:
        return await self._database.column(_RECORDED, count=TABLES_AT_ONCE, **asdict(call))

    async def _career(self, player: str, game: str, asker: str | None) -> Career:
        standing = await self._database.objects(Standing, _STANDING, player, game)
        if not standing:
            return Career(game, Standing(), [], [], (0, 0))
        steps = await self._database.objects(_Step, _STEPS, player=player, game=game, count=GRAPHED_MATCHES)
        graphed = steps[-GRAPHED_MATCHES:]
        weeks: list[tuple[date, int]] = await self._database.rows(_WEEKS, player, game, GRAPHED_WEEKS)
        above = dict(await self._database.rows(_RIVALRY, player=player, asker=asker, game=game))
        return Career(
            game,
            standing[0],
            [(step.at, step.rating) for step in graphed],
            weeks[::-1],
            (above.get(player, 0), above.get(asker, 0)),
            graphed[0].before if graphed else FIRST_RATING,
            provisional=sum(step.counts for step in steps) < PROVISIONAL_UNTIL,
            corrections=[n for n, step in enumerate(graphed) if step.is_correction],
        )
