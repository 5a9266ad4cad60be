"""A few figures of each past minute, which the clock service keeps for the moderators' charts.

A minute is counted from 1970, and any other time is wall time in milliseconds.
"""

from typing import Annotated

from msgspec import Meta, Struct

from kahvehane.contracts import Nothing
from kahvehane.messaging.calls import Call

MINUTE = 60_000
SLOWEST_SHOWN = 5
OUTAGES_SHOWN = 8


class GatewayMinute(Struct, frozen=True):
    """What one gateway has seen of a minute so far. No figure of it ever falls."""

    minute: int
    players: int | None = None
    """The most that were online, on all gateways. None if it could not tell."""
    moves: int = 0
    total_ms: float = 0
    slowest_ms: float = 0
    slow_moves: int = 0


class GatewayReport(Struct, frozen=True):
    gateway: str
    minutes: list[GatewayMinute]


class Window(Struct, frozen=True):
    """`count` periods of `minutes` each, from the minute `first`."""

    first: int
    minutes: Annotated[int, Meta(ge=1, le=60)]
    count: Annotated[int, Meta(ge=1, le=400)]

    @property
    def end(self) -> int:
        return self.first + self.minutes * self.count


class Period(Struct, frozen=True):
    """A figure is None where nothing was measured."""

    minute: int
    players: int | None = None
    moves: int | None = None
    mean_ms: float | None = None
    slowest_ms: float | None = None
    slow_moves: int | None = None
    lag: int | None = None
    """The most commits that one consumer had yet to handle."""
    consumer: str | None = None
    outage_ms: int = 0


class Outage(Struct, frozen=True):
    """The clocks of some tables, or of all, stood still."""

    since: int
    until: int
    games: list[str]


class Performance(Struct, frozen=True):
    periods: list[Period]
    slowest: list[Period]
    """Single minutes that had a slow move, the slowest first."""
    outages: list[Outage]
    """The longest, in the order of time."""
    outage_count: int


REPORT_MINUTES = Call("clock.report_minutes", GatewayReport, Nothing, callers=["gateway"])
PERFORMANCE = Call("clock.performance", Window, Performance, callers=["gateway"])
