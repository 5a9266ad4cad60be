"""Which stretch of time the charts show, and where their axis is labelled. Pure."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from kahvehane.config.lifetimes import PERFORMANCE
from kahvehane.contracts.performance import Window

KEPT_MINUTES = PERFORMANCE // timedelta(minutes=1)


class Span(NamedTuple):
    minutes: int
    """Of each period."""
    periods: int
    tick_every: int
    """In minutes of the day."""
    label_every: tuple[int, int]
    """In ticks, on a wide screen and on a phone."""


SPANS = {
    "hours": Span(1, 180, tick_every=30, label_every=(1, 2)),
    "day": Span(10, 144, tick_every=180, label_every=(1, 2)),
    "weeks": Span(60, KEPT_MINUTES // 60, tick_every=1440, label_every=(2, 4)),
}


class Tick(NamedTuple):
    minute: int
    percent: float
    label: str
    """Where it has one: "always", "wide" or "never"."""
    is_midnight: bool


def local_time(minute: int, zone: ZoneInfo) -> datetime:
    return datetime.fromtimestamp(60 * minute, zone)


def window_around(minute: int, now: int, span: Span, zone: ZoneInfo) -> Window:
    """It reaches neither into the future nor past what is kept. Its periods begin at round local times."""
    length = span.minutes * span.periods
    last = min(now, max(minute + length // 2, now - KEPT_MINUTES + length))
    last -= local_time(last, zone).minute % span.minutes
    return Window(last + span.minutes - length, span.minutes, span.periods)


def ticks_of(window: Window, span: Span, zone: ZoneInfo) -> Iterator[Tick]:
    wide, narrow = span.label_every
    for minute in range(window.first, window.end, window.minutes):
        local = local_time(minute, zone)
        number, rest = divmod(1440 * local.toordinal() + 60 * local.hour + local.minute, span.tick_every)
        if not rest:
            percent = 100 * (minute - window.first) / (window.end - window.first)
            has_room = 2 < percent < 98
            label = "wide" if has_room and not number % wide else "never"
            if 6 < percent < 94 and not number % narrow:
                label = "always"
            yield Tick(minute, round(percent, 2), label, local.hour == local.minute == 0)
