from kahvehane.table.events import Ended, Outcome, TimeCharged
from kahvehane_tavla.cli.random_player import random_play
from kahvehane_tavla.rules import ResignGame
from kahvehane_tavla.rules.events import Played
from tests.support.positions import BLACK, WHITE, position
from tests.support.pure_table import PureTable, given

WHITE_STARTS = [(2, 1)]


def take(table, seconds, stopped=0):
    assert table.wait(seconds, stopped) == []
    turn = table.table.turn
    return table.send(turn.seat, random_play(table.state, turn))


def reserves(table):
    return [seat.reserve / 1000 for seat in table.table.seats]


def test_only_time_past_the_minute_comes_off_the_reserve_and_none_is_kept():
    table = PureTable(rolls=WHITE_STARTS).begin()

    for seconds in (5, 60, 75, 61):
        take(table, seconds)

    assert reserves(table) == [105, 119]


def test_the_reserve_is_for_the_whole_match_and_rests_are_free():
    table = PureTable(rolls=WHITE_STARTS * 2).begin()
    take(table, 100)
    table.send(BLACK, ResignGame(round=1))
    table.wait(8)

    assert (table.table.round, reserves(table)) == (2, [80, 120])
    assert table.table.deadline - table.now.time == 140_000


def test_a_fallen_flag_loses_the_match():
    table = PureTable(rolls=WHITE_STARTS).begin()

    assert table.wait(179.999) == []
    assert Ended(Outcome("timeout", ranks=(2, 1), scores=(0, 0), feats=(0, 0))) in table.wait(0.001)
    assert reserves(table) == [0, 120]
    assert table.wait(1000) == []


def test_a_fischer_clock_charges_every_second_and_adds_its_increment():
    table = PureTable(rolls=WHITE_STARTS, clock="3+2").begin()
    take(table, 10)
    take(table, 0.5)

    assert reserves(table) == [172, 181.5]
    assert TimeCharged(WHITE, used=172_000, reserve=0, stopped=0) in table.wait(200)
    assert table.table.outcome.reason == "timeout"


def test_an_outage_is_written_down_and_not_charged():
    table = PureTable(rolls=WHITE_STARTS).begin()

    assert TimeCharged(WHITE, used=3000, reserve=120_000, stopped=600_000) in take(table, 3, stopped=600)
    assert TimeCharged(BLACK, used=1000, reserve=120_000, stopped=0) in take(table, 1)


def test_a_roll_that_cannot_be_played_passes_by_itself_for_free():
    black_is_shut_out = position("""
        point   13  6  5  bar
        white    2  2  2    .
        black    .  .  .    1
    """)
    table = given(black_is_shut_out, (2, 1), then=[(6, 5)], clock="3+2")
    table.play("13/11 13/12")

    assert table.table.turn.forced
    assert Played(BLACK, ()) in table.wait(4)
    assert (table.table.turn.seat, reserves(table)[BLACK]) == (WHITE, 182)
