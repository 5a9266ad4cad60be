"""Choosing places at a table with teams, and classic okey's score with partners."""

import pytest

from kahvehane.table import decide
from kahvehane.table.commands import Contribute, Start
from kahvehane.table.events import Outcome
from kahvehane.table.placings import Placing, placings
from kahvehane_okey.rules import OKEY, Finish, Show
from tests.support.okey import GROUPS, INDICATOR, dealt
from tests.support.pure_table import PureTable, refused


def waiting(*players, **options):
    bench = PureTable(OKEY, **({"partners": True} | options))
    for player in players:
        bench.sit(player)
    return bench


def order_of(bench):
    return [seat.player for seat in bench.table.seats]


def test_people_move_to_their_places_when_the_table_fills():
    bench = waiting("host", "friend")
    bench.sit_at("friend", 2)
    bench.sit_at("third", 3)

    bench.sit("fourth")

    assert order_of(bench) == ["host", "fourth", "friend", "third"]
    assert bench.sit_at("friend", 2) == []
    with refused("already_begun"):
        bench.sit_at("friend", 1)


def test_the_computer_takes_the_places_that_are_left():
    bench = waiting("host")
    bench.sit_at("friend", 2)

    bench.send(decide.HOST, Start())

    assert [seat.computer for seat in bench.table.seats] == [False, True, False, True]


@pytest.mark.parametrize(
    ("player", "place"), [("third", 1), ("friend", 0), ("host", 2), ("third", 4), ("third", -1)]
)
def test_a_place_that_is_not_free_is_refused(player, place):
    with refused("place_taken"):
        waiting("host", "friend").sit_at(player, place)


def test_no_place_is_chosen_without_teams_or_after_a_contribution():
    with refused("no_teams"):
        waiting("host", partners=False).sit_at("friend", 2)
    bench = waiting("host", "friend")
    bench.send(decide.HOST, Contribute("0" * 64))
    with refused("already_begun"):
        bench.sit_at("friend", 2)


def test_a_single_hand_goes_to_the_finishers_team():
    bench = dealt(f"{GROUPS} k13", partners=True)

    bench.send(0, Finish(turn=1))

    assert bench.table.outcome.ranks == (1, 3, 1, 3)


def test_showing_and_finishing_cost_the_other_team_once():
    bench = dealt(f"{GROUPS} {INDICATOR}", points=6, partners=True)

    bench.send(0, Show(1))
    bench.send(0, Finish(turn=1))

    assert bench.state.felt.scores == (6, 3, 6, 3)


@pytest.mark.parametrize(
    ("absent", "winners"), [((), [0, 2]), ((1,), [0, 2]), ((2,), [1, 3]), ((0, 2), [1, 3]), ((0, 1), [0, 2])]
)
def test_partners_share_a_placing_and_a_team_that_was_left_loses_to_a_whole_one(absent, winners):
    placed = placings(Outcome("played", (1, 3, 1, 3)), [seat in absent for seat in range(4)], (0, 1, 0, 1))

    assert placed == [Placing(1, "won") if seat in winners else Placing(3, "lost") for seat in range(4)]
