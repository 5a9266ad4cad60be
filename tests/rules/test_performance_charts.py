"""Which time the charts of performance show, and how they draw what was not measured."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from kahvehane.contracts.performance import Period
from kahvehane_gateway.features.performance.charts import move_chart, players_chart
from kahvehane_gateway.features.performance.windows import (
    KEPT_MINUTES,
    SPANS,
    local_time,
    ticks_of,
    window_around,
)

KATHMANDU = ZoneInfo("Asia/Kathmandu")
BERLIN = ZoneInfo("Europe/Berlin")
NOW = int(datetime(2026, 10, 27, 21, 3, tzinfo=BERLIN).timestamp()) // 60


@pytest.mark.parametrize("span", SPANS.values())
@pytest.mark.parametrize("ago", [0, 1, 500, KEPT_MINUTES - 61])
def test_a_window_holds_its_minute_in_periods_that_begin_at_round_local_times(span, ago):
    window = window_around(NOW - ago, NOW, span, KATHMANDU)

    assert window.first <= NOW - ago < window.end <= NOW + span.minutes
    assert local_time(window.first, KATHMANDU).minute % span.minutes == 0


def test_days_begin_at_midnight_across_the_end_of_summer_time():
    window = window_around(NOW, NOW, SPANS["weeks"], BERLIN)

    days = [local_time(tick.minute, BERLIN) for tick in ticks_of(window, SPANS["weeks"], BERLIN)]

    assert [(each.day, each.hour) for each in days] == [(day, 0) for day in range(14, 28)]


def test_a_period_that_was_not_measured_is_a_gap_and_an_empty_one_is_zero():
    periods = [Period(0, players=2, moves=1, mean_ms=10, slowest_ms=10), Period(1), Period(2, 0, moves=0)]

    players = players_chart(periods)

    assert players.outlines == ["M0 100V0.0h1V100ZM2 100V100.0h1V100Z"]
    assert players.gaps == move_chart(periods).gaps == [range(1, 2)]
