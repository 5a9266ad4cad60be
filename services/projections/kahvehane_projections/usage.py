"""How much the site is used, by day. The ledger counts each result once, so a report reads a row a day."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from kahvehane.contracts.portal import MAX_USAGE_DAYS, Usage, UsageDay
from kahvehane.log.playtime import wall_time
from kahvehane.log.results import Result
from kahvehane.runtime.database import Database, Transaction
from kahvehane.table.ids import TableId
from kahvehane_projections.rewards.rules import day_of

_RETURN_AFTER_DAYS = (1, 7, 30)

_COUNT_MATCHES = """
    INSERT INTO daily_matches VALUES (%s, %s, %s)
    ON CONFLICT (day, game) DO UPDATE SET matches = daily_matches.matches + excluded.matches
"""
_COUNT_PLAYERS = """
    WITH added AS (
        INSERT INTO days_played SELECT * FROM unnest(%s::text[], %s::date[])
        ON CONFLICT DO NOTHING RETURNING day
    )
    INSERT INTO daily_players (day, players) SELECT day, count(*) FROM added GROUP BY day
    ON CONFLICT (day) DO UPDATE SET players = daily_players.players + excluded.players
"""
_COUNT_NEWCOMERS = """
    WITH newcomers AS (
        SELECT began, ARRAY(
            SELECT day - began FROM days_played
            WHERE player = person AND day = ANY(ARRAY[began + 1, began + 7, began + 30])
        ) AS returns
        FROM unnest(%(players)s::text[]) AS person,
            LATERAL (SELECT day AS began FROM days_played WHERE player = person ORDER BY day LIMIT 1) AS first
    ), counts AS (
        SELECT began, count(*) AS everyone,
            count(*) FILTER (WHERE 1 = ANY(returns)) AS after_1,
            count(*) FILTER (WHERE 7 = ANY(returns)) AS after_7,
            count(*) FILTER (WHERE 30 = ANY(returns)) AS after_30
        FROM newcomers GROUP BY began
    )
    UPDATE daily_players SET
        new_players = new_players + %(times)s * everyone,
        returned_after_1 = returned_after_1 + %(times)s * after_1,
        returned_after_7 = returned_after_7 + %(times)s * after_7,
        returned_after_30 = returned_after_30 + %(times)s * after_30
    FROM counts WHERE day = began
"""
_PLAYERS_SINCE = """
    SELECT day, players, new_players, returned_after_1, returned_after_7, returned_after_30
    FROM daily_players WHERE day >= %s
"""
_MATCHES_SINCE = "SELECT day, game, matches FROM daily_matches WHERE day >= %s ORDER BY day, game"


async def count_results(transaction: Transaction, results: Sequence[Result]) -> None:
    matches: Counter[tuple[date, str]] = Counter()
    players = []
    days = []
    for result in results:
        day = day_of(result.ended_at, result.terms.timezone)
        matches[day, TableId.parse(result.table).game] += 1
        people = [seat.player for seat in result.seats if not (seat.computer or seat.bot)]
        players += people
        days += [day] * len(people)
    await transaction.write((_COUNT_MATCHES, [(*key, count) for key, count in matches.items()]))
    # A late result can move a player's first day. So they are taken out of the counts, and put back.
    everyone = list(set(players))
    await transaction.rows(_COUNT_NEWCOMERS, players=everyone, times=-1)
    await transaction.rows(_COUNT_PLAYERS, players, days)
    await transaction.rows(_COUNT_NEWCOMERS, players=everyone, times=1)


async def usage_since(database: Database, timezone: str, since: date) -> Usage:
    today = day_of(wall_time(), timezone)
    since = max(since, today - timedelta(days=MAX_USAGE_DAYS - 1))
    counts = {day: figures for day, *figures in await database.rows(_PLAYERS_SINCE, since)}
    matches: defaultdict[date, dict[str, int]] = defaultdict(dict)
    for day, game, count in await database.rows(_MATCHES_SINCE, since):
        matches[day][game] = count
    days = []
    for age in range((today - since).days, -1, -1):
        day = today - timedelta(days=age)
        players, new_players, *returned = counts.get(day, [0, 0, 0, 0, 0])
        known = [count for count, after in zip(returned, _RETURN_AFTER_DAYS, strict=True) if after <= age]
        days.append(UsageDay(day, players, new_players, matches[day], *known))
    return Usage(timezone, days)


async def days_played(database: Database, player: str) -> list[date]:
    return await database.column("SELECT day FROM days_played WHERE player = %s ORDER BY day", player)
