"""An outage stops only the clocks of the tables that it affects."""

from kahvehane.log.playtime import REACH, Heartbeat
from kahvehane.table.timing import Moment

TAVLA, OKEY = "0-tavla", "0-okey"


def after(*stalled, beat=None):
    """A beat each second, with the clocks whose probes failed before it."""
    beat = beat or Heartbeat(0, 0, 0)
    for clocks in stalled:
        beat = beat.following(1000, clocks, at=0)
    return beat


def test_a_stalled_clock_stops_within_two_seconds_while_the_others_run():
    beat = after(*[[TAVLA]] * 10)

    assert (beat.moment(TAVLA, 500), beat.runs(TAVLA, 0)) == (Moment(REACH, stopped=8500), False)
    assert (beat.moment(OKEY, 500), beat.runs(OKEY, 500)) == (Moment(10_500, stopped=0), True)


def test_it_goes_on_from_where_it_stood():
    beat = after(*[[TAVLA]] * 10, [], [])

    assert (beat.moment(TAVLA, 500), beat.runs(TAVLA, 500)) == (Moment(3500, stopped=9000), True)


def test_one_lost_probe_stops_nothing():
    assert after([TAVLA], []) == after([], [])


def test_an_outage_of_the_whole_site_stops_every_clock_and_is_counted_once():
    beat = after([TAVLA], [TAVLA], [TAVLA]).following(10_000, [], at=0)

    assert (beat.moment(TAVLA), beat.moment(OKEY)) == (Moment(2000, 11_000), Moment(5000, 8000))


def test_an_outage_counts_before_any_beat_has_told_of_it():
    assert after([]).moment(TAVLA, age=14_000) == Moment(1000 + REACH, stopped=14_000 - REACH)


def test_no_clock_jumps_at_a_beat():
    beat = Heartbeat(0, 0, 0)
    for age, stalled in [
        (900, [TAVLA]),
        (700, [TAVLA]),
        (1500, [OKEY]),
        (5000, [OKEY]),
        (300, []),
        (1000, []),
    ]:
        following = beat.following(age, stalled, at=0)
        for clock in (TAVLA, OKEY):
            assert following.moment(clock) == beat.moment(clock, age)
        beat = following
