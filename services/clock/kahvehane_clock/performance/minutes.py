"""Storing the gateways' minutes, and reading all figures by period."""

from msgspec import json
from msgspec.structs import replace

from kahvehane.contracts import Nothing
from kahvehane.contracts.performance import (
    MINUTE,
    OUTAGES_SHOWN,
    PERFORMANCE,
    REPORT_MINUTES,
    SLOWEST_SHOWN,
    GatewayReport,
    Outage,
    Performance,
    Period,
    Window,
)
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database

_NOTE = """
    INSERT INTO gateway_minutes AS kept
    SELECT minute, %s, players, moves, total_ms, slowest_ms, slow_moves
    FROM json_populate_recordset(NULL::gateway_minutes, %s::json)
    ON CONFLICT (minute, gateway) DO UPDATE SET
        players = greatest(kept.players, excluded.players),
        moves = greatest(kept.moves, excluded.moves),
        total_ms = greatest(kept.total_ms, excluded.total_ms),
        slowest_ms = greatest(kept.slowest_ms, excluded.slowest_ms),
        slow_moves = greatest(kept.slow_moves, excluded.slow_moves)
"""
_IN_WINDOW = "minute >= %(first)s AND minute < %(end)s"
_PERIOD = "minute - (minute - %(first)s) %% %(minutes)s AS minute"
# Every gateway knows of all players, and only of its own moves.
_OF_GATEWAYS = f"""
    SELECT {_PERIOD}, max(players) AS players, sum(moves) AS moves, sum(slow_moves) AS slow_moves,
        sum(total_ms) / nullif(sum(moves), 0) AS mean_ms,
        max(slowest_ms) FILTER (WHERE moves > 0) AS slowest_ms
    FROM gateway_minutes WHERE {_IN_WINDOW} GROUP BY 1
"""
# One for each period, so that the list is not all of one evening.
_SLOWEST = f"""
    SELECT * FROM (
        SELECT DISTINCT ON ((minute - %(first)s) / %(apart)s) * FROM ({_OF_GATEWAYS}) AS minutes
        WHERE slow_moves > 0 ORDER BY (minute - %(first)s) / %(apart)s, slowest_ms DESC
    ) AS slowest ORDER BY slowest_ms DESC, minute LIMIT {SLOWEST_SHOWN}
"""
_LAGS = f"""
    SELECT DISTINCT ON (1) {_PERIOD}, commits, consumer FROM lag_minutes WHERE {_IN_WINDOW} ORDER BY 1, 2 DESC
"""
_OUTAGES = "SELECT since, until, games FROM outages WHERE until > %s AND since < %s ORDER BY since"


class Minutes:
    """The handlers of the feature's two calls."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @handles(REPORT_MINUTES)
    async def note(self, call: GatewayReport) -> Nothing:
        await self._database.rows(_NOTE, call.gateway, json.encode(call.minutes).decode())
        return Nothing()

    @handles(PERFORMANCE)
    async def read(self, window: Window) -> Performance:
        database = self._database
        bounds = {"first": window.first, "end": window.end}
        periods = {minute: Period(minute) for minute in range(window.first, window.end, window.minutes)}
        for period in await database.objects(Period, _OF_GATEWAYS, **bounds, minutes=window.minutes):
            periods[period.minute] = period
        for minute, commits, consumer in await database.rows(_LAGS, **bounds, minutes=window.minutes):
            periods[minute] = replace(periods[minute], lag=commits, consumer=consumer if commits else None)
        outages = await database.objects(Outage, _OUTAGES, window.first * MINUTE, window.end * MINUTE)
        longest = sorted(outages, key=lambda each: each.since - each.until)[:OUTAGES_SHOWN]
        return Performance(
            _with_outages([*periods.values()], window, outages),
            await database.objects(Period, _SLOWEST, **bounds, minutes=1, apart=window.minutes),
            sorted(longest, key=lambda each: each.since),
            len(outages),
        )


def _with_outages(periods: list[Period], window: Window, outages: list[Outage]) -> list[Period]:
    start = window.first * MINUTE
    length = window.minutes * MINUTE
    stopped = [0] * window.count
    for outage in outages:
        since = max(0, outage.since - start)
        until = min(outage.until - start, window.count * length)
        for place in range(since // length, (until - 1) // length + 1):
            stopped[place] += min(until, (place + 1) * length) - max(since, place * length)
    return [replace(period, outage_ms=ms) for period, ms in zip(periods, stopped, strict=True)]
