"""Leaving and returning gains no time, and a late copy of a command changes nothing."""

import json

import pytest

from kahvehane.log.receipts import MAX_LEAVES, cause_of, limit_leaving, version_made_by, with_receipt
from kahvehane.table import decide
from kahvehane.table.commands import Cancel, Return
from kahvehane.table.events import RematchOffered, StoodIn
from kahvehane_audit import verify
from kahvehane_okey.rules import OKEY, Discard, Draw, Leave
from kahvehane_okey.rules.events import Discarded
from tests.support.offline_table import OfflineTable
from tests.support.okey import GROUPS, dealt, pass_turn
from tests.support.pure_table import PureTable, refused

WHOLE_TURN = 90_000  # 30 s, and a reserve of 60


@pytest.mark.parametrize(("before", "away"), [(0, 0), (10, 0), (10, 5), (25, 15), (50, 0), (50, 20)])
def test_a_person_who_returns_has_what_was_left_of_the_turn(before, away):
    table = dealt(f"{GROUPS} k7")
    table.wait(before)
    table.send(0, Leave())
    table.wait(away)

    table.send(0, Return())

    turn, timing = table.table.turn, table.table.setup.timing
    assert table.table.deadline == WHOLE_TURN == turn.began + timing.allowed(table.table.seats[0].reserve)
    table.wait(5)
    table.send(0, Discard("k7", turn=turn.number))
    assert table.table.seats[0].reserve == min(60_000, WHOLE_TURN - table.now.time)


def test_leaving_and_returning_again_and_again_cannot_hold_the_table():
    table = dealt()
    for _ in range(8):
        assert table.wait(11) == []
        table.send(0, Leave())
        table.send(0, Return())

    assert any(isinstance(event, Discarded) and event.automatic for event in table.wait(2))


def test_a_turn_that_the_computer_began_has_been_running_since_then():
    table = dealt()
    table.send(1, Leave())
    pass_turn(table)
    table.wait(7)

    table.send(1, Draw(turn=2))

    assert table.table.deadline == WHOLE_TURN


def test_one_who_returns_after_their_time_has_none_left():
    table = dealt()
    table.send(0, Leave())
    table.wait(500)
    table.send(0, Return())

    assert table.table.deadline == table.now.time


def test_leaving_twice_stores_nothing():
    table = dealt()

    assert StoodIn(2) in table.send(2, Leave())
    assert table.send(2, Leave()) == []


def test_a_table_of_version_1_keeps_the_rule_that_it_opened_with():
    table = dealt(lifecycle=1)
    table.wait(10)
    table.send(0, Leave())

    assert table.send(0, Leave()) == [StoodIn(0)]
    table.send(0, Return())
    assert table.table.deadline == 10_000 + WHOLE_TURN


def test_a_record_that_gives_a_returning_player_more_time_is_refused():
    hand = OfflineTable(OKEY).play(turns=3)
    hand.wait(10_000)
    for command in (Leave(), Return()):
        hand.send(hand.table.turn.seat, command)
    record = hand.play().revealed().record()
    assert verify(json.dumps(record).encode()).fault is None

    [commit] = [each for each in record["commits"] if each["events"][0]["event"]["type"] == "returned"]
    commit["events"][-1]["event"] |= {"began": commit["time"], "deadline": commit["time"] + WHOLE_TURN}

    assert verify(json.dumps(record).encode()).fault.kind == "clock"


def test_a_command_that_names_no_turn_is_remembered_behind_later_ones():
    setup, receipts = dealt().table.setup, {}
    commands = {"left": Leave(), "back": Return(), "drew": Draw(turn=1), "threw": Discard("r1", turn=1)}
    for version, (name, command) in enumerate(commands.items(), 1):
        receipts = with_receipt(receipts, cause_of(setup, 0, name, command), version)

    assert [version_made_by(receipts, 0, name) for name in commands] == [1, 2, None, 4]
    assert version_made_by(receipts, 1, "left") is None


def test_leaving_has_a_limit_and_returning_has_none():
    setup, receipts = dealt().table.setup, {}
    for n in range(MAX_LEAVES):
        limit_leaving(receipts, 0, [StoodIn(0)])
        receipts = with_receipt(receipts, cause_of(setup, 0, f"left {n}", Leave()), n)
        receipts = with_receipt(receipts, cause_of(setup, 0, f"back {n}", Return()), n)

    limit_leaving(receipts, 0, [])
    with refused("too_many_leaves"):
        limit_leaving(receipts, 0, [StoodIn(0)])


def test_a_late_copy_of_an_offer_of_a_rematch_does_not_replace_a_later_offer():
    table = PureTable()
    table.sit("Ayşe")
    table.send(0, Cancel())

    def offer(next_table, replaces=()):
        return table._commit(decide.offer_rematch(table.table, "Ayşe", next_table, replaces))

    assert offer("first") == [RematchOffered(0, "first")]
    assert offer("second", replaces=["first"]) == [RematchOffered(0, "second")]
    assert offer("first") == offer("second", replaces=["first", "second"]) == []
