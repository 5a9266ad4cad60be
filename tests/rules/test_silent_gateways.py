"""Which clocks wait when a gateway stops answering, and for how long."""

from kahvehane.contracts.health import Attendance
from kahvehane.log.playtime import REACH, Heartbeat
from kahvehane_clock.gateways import WAIT_FOR_PLAYERS_SECONDS, Roster

TAVLA = "0-tavla"
OKEY = "0-okey"


def after_one_has_hung():
    roster = Roster()
    roster.note(Attendance("hung", {TAVLA: {1, 2}}), probe=1, now=0)
    roster.note(Attendance("sound", {TAVLA: {3}, OKEY: {4}}), probe=1, now=0)
    assert roster.clocks_to_hold(1, now=0) == set()
    roster.note(Attendance("sound", {TAVLA: {3}, OKEY: {4}}), probe=2, now=1)
    return roster


def test_only_the_clocks_of_its_players_wait_and_only_until_all_have_reached_another():
    roster = after_one_has_hung()
    assert roster.clocks_to_hold(2, now=1) == {TAVLA}

    roster.note(Attendance("sound", {TAVLA: {1}}), probe=3, now=2)
    assert roster.clocks_to_hold(3, now=2) == {TAVLA}

    roster.note(Attendance("sound", {TAVLA: {2}}), probe=4, now=3)  # the first has come, and gone again
    assert roster.clocks_to_hold(4, now=3) == set()


def test_a_player_who_stays_away_holds_the_clocks_for_a_limited_time():
    roster = after_one_has_hung()

    assert roster.clocks_to_hold(2, now=WAIT_FOR_PLAYERS_SECONDS - 1) == {TAVLA}
    assert roster.clocks_to_hold(2, now=WAIT_FOR_PLAYERS_SECONDS) == set()


def test_a_player_who_leaves_a_gateway_that_answers_stops_no_clock():
    roster = after_one_has_hung()
    roster.note(Attendance("hung"), probe=2, now=1)

    assert roster.clocks_to_hold(2, now=1) == set()


def test_a_gateway_that_was_stopped_on_purpose_is_not_waited_for():
    roster = after_one_has_hung()
    roster.note(Attendance("hung"), probe=1, now=1)

    assert roster.all_answered(2)
    assert roster.clocks_to_hold(2, now=1) == set()


def test_a_held_clock_runs_no_further_than_in_any_other_outage():
    beat = Heartbeat(0, 0, at=0)
    for _ in range(15):
        beat = beat.following(1000, [], at=0, held=[TAVLA])

    assert (beat.moment(TAVLA).time, beat.moment(OKEY).time) == (REACH, 15_000)
    assert beat.following(0, [OKEY], at=0, held=[TAVLA, OKEY]).held == (TAVLA,)
