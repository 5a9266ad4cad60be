"""Clocks, absence and the computer."""

from kahvehane.table.commands import Return, Start
from kahvehane.table.events import Outcome, Returned, StoodIn, TimeCharged
from kahvehane_okey.rules import OKEY, Discard, Draw, Finish, Leave
from kahvehane_okey.rules.events import Discarded, Drew
from tests.support.okey import GROUPS, dealt, pass_turn, plain_step
from tests.support.pure_table import PureTable, refused


def go_round(table):
    for _ in range(3):
        pass_turn(table)


def test_one_clock_runs_through_both_steps_and_the_reserve_is_full_again_next_hand():
    table = dealt(f"{GROUPS} k7", points=20)
    table.wait(40)
    table.send(0, Finish(turn=1))
    assert table.table.seats[0].reserve == 50_000
    table.wait(8)
    pass_turn(table)

    table.wait(20)
    table.send(2, Draw(turn=3))
    table.wait(20)

    assert TimeCharged(2, used=40_000, reserve=50_000, stopped=0) in pass_turn(table)
    assert table.table.seats[0].reserve == 60_000


def test_when_time_runs_out_the_server_discards_but_never_an_okey():
    table = dealt(f"{GROUPS} y5")

    assert table.wait(89.9) == []
    assert Discarded(0, "y2", automatic=True) in table.wait(0.1)


def test_after_two_missed_turns_the_computer_holds_the_seat_with_no_clock():
    table = dealt()
    assert StoodIn(0) not in table.wait(90)
    go_round(table)
    with refused("not_seated"):
        table.bot(0, Draw(turn=5))

    events = table.wait(30)
    go_round(table)

    assert {Drew(0), StoodIn(0)} <= set(events)
    assert table.wait(10_000) == []
    assert Drew(0) in table.bot(0, Draw(turn=9))


def test_a_turn_played_in_between_starts_the_count_again():
    table = dealt()
    table.wait(90)
    go_round(table)
    pass_turn(table)
    go_round(table)

    assert StoodIn(0) not in table.wait(30)


def test_a_player_who_returns_in_mid_turn_gets_a_clock_and_the_bots_move_is_void():
    table = dealt(f"{GROUPS} k7")
    table.send(0, Leave())
    bots_turn = table.table.turn.number

    assert Returned(0) in table.send(0, Return())
    assert table.table.deadline == table.now.time + 90_000
    with refused("not_seated"):
        table.bot(0, Discard("k7", turn=bots_turn))


def test_any_move_takes_the_seat_back():
    table = dealt()
    table.send(1, Leave())
    pass_turn(table)

    assert Returned(1) in table.send(1, plain_step(OKEY.view(table.state, 1), table.table.turn))
    assert not table.table.seats[1].absent


def test_the_host_may_fill_the_table_with_computers_once_a_friend_has_sat():
    table = PureTable(OKEY)
    table.sit("Ayşe")
    with refused("no_opponent"):
        table.send(0, Start())
    table.sit("Mehmet")
    with refused("not_host"):
        table.send(1, Start())

    table.send(0, Start())

    assert [(seat.computer, seat.contribution) for seat in table.table.seats] == [(False, None)] * 2 + [
        (True, "")
    ] * 2
    assert (table.table.phase, table.table.setup.level) == ("contributing", "medium")


def test_against_the_computer_a_person_has_ten_minutes_and_then_loses():
    table = dealt(against="hard", invited=("player 0",))

    assert table.wait(599) == []
    table.wait(1)
    assert table.table.outcome == Outcome("timeout", ranks=(4, 1, 1, 1))
