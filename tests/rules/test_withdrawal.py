"""A player who is gone for good before play begins takes nobody else's table with them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kahvehane.table.commands import Start
from kahvehane.table.events import Contributed, StoodIn, StoodUp, Uninvited
from kahvehane_audit import verify
from kahvehane_tavla.rules import TAVLA
from tests.support.pure_table import refused
from tests.support.waiting_table import WaitingTable


def fault_in(at):
    return verify(json.dumps(at.finished()).encode()).fault


def test_a_guest_stands_up_and_somebody_else_takes_the_seat():
    at = WaitingTable("ali", "veli")

    assert at.withdraw("ali") == [StoodUp(1, "ali")]
    assert (at.table.phase, at.players, at.commits[-1].reseats) == ("waiting", ["host", "veli"], True)
    assert at.withdraw("ali") == []

    at.sit("can", "ece")
    assert at.players == ["host", "veli", "can", "ece"]
    assert fault_in(at) is None


def test_at_a_table_with_teams_the_others_keep_their_places():
    at = WaitingTable("ali", "veli", partners=True)

    at.withdraw("ali")
    at.sit("can", "ece")

    assert at.players == ["host", "can", "veli", "ece"]
    assert fault_in(at) is None


def test_the_hosts_withdrawal_closes_a_waiting_table():
    at = WaitingTable("ali", "veli")

    at.withdraw("host")

    assert at.table.outcome.reason == "cancelled"
    assert fault_in(at) is None


@pytest.mark.parametrize("contributor", ["host", "ali", "veli"])
def test_nobody_changes_seat_after_a_contribution_so_the_computer_stands_in(contributor):
    at = WaitingTable("ali", "veli")
    at.contribute(contributor)
    before = at.table.contributions

    assert at.withdraw("ali")[0] == StoodIn(1)
    assert (at.table.phase, at.players) == ("waiting", ["host", "ali", "veli"])
    assert at.table.contributions == before
    assert at.withdraw("ali") == []

    at.sit("can")
    assert fault_in(at) is None


def test_the_last_to_sit_can_stand_up_after_others_have_contributed_since_nobody_moves():
    at = WaitingTable("ali", "veli")
    at.contribute("host", "ali")

    assert at.withdraw("veli") == [StoodUp(2, "veli")]


@pytest.mark.parametrize("contributor", ["host", "ali", "veli"])
def test_a_record_in_which_seats_move_after_a_contribution_is_refused(contributor):
    at = WaitingTable("ali", "veli")
    at.contribute(contributor)

    at.commit([StoodUp(1, "ali")])
    at.sit("can", "ece")

    assert fault_in(at)


def test_one_who_is_only_invited_loses_the_invitation_and_the_computer_takes_the_seat():
    at = WaitingTable(invited=("host", "ali", "veli"))

    assert at.withdraw("ali") == [Uninvited("ali")]
    assert at.table.awaited == ["veli"]
    with refused("not_invited"):
        at.sit("ali")

    at.sit("veli")
    assert at.players == ["host", "veli", "computer-2", "computer-3"]
    assert fault_in(at) is None


def test_the_others_begin_at_once_if_they_waited_only_for_that_invitation():
    at = WaitingTable("veli", invited=("host", "ali", "veli"))

    at.withdraw("ali")

    assert at.table.phase == "contributing"
    assert fault_in(at) is None


def test_a_rematch_keeps_the_teams_of_those_who_are_left():
    at = WaitingTable("ali", invited=("host", "ali", "veli", "can"), places=(0, 2, 3, 1), partners=True)

    assert at.withdraw("ali") == [StoodUp(1, "ali"), Uninvited("ali")]
    at.sit("veli", "can")

    assert at.players == ["host", "can", "computer-3", "veli"]
    assert fault_in(at) is None


def test_a_table_closes_when_nobody_but_the_host_is_left_to_play():
    at = WaitingTable(invited=("host", "ali", "veli"))

    at.withdraw("ali")
    at.withdraw("veli")

    assert at.table.outcome.reason == "declined"
    assert fault_in(at) is None


@pytest.mark.parametrize("gone", ["host", "ali"])
def test_at_a_full_table_the_computer_stands_in_and_contributes_nothing(gone):
    at = WaitingTable("ali", "veli", "can")
    seat = at.table.seat_of(gone)

    assert at.withdraw(gone) == [StoodIn(seat), Contributed(seat, "")]
    assert fault_in(at) is None
    assert at.table.outcome.reason == "played"


def test_a_full_table_closes_if_one_person_would_be_left():
    tavla = WaitingTable("ali", game=TAVLA)
    okey = WaitingTable("ali")
    okey.send(0, Start())

    for at in (tavla, okey):
        at.withdraw("ali")

        assert at.table.outcome.reason == "cancelled"
        assert fault_in(at) is None


@pytest.mark.parametrize("invited", [(), ("host", "ali", "veli", "can")])
def test_a_table_closes_if_the_seat_must_go_to_a_computer_and_its_game_has_none(invited):
    at = WaitingTable("ali", "veli", invited=invited, changes={"level": None})
    at.contribute("veli")

    at.withdraw("ali")

    assert at.table.outcome.reason == "cancelled"


GUESTS = ("ali", "veli", "can")
STEPS = st.lists(st.tuples(st.sampled_from(["sit", "contribute", "withdraw"]), st.sampled_from(GUESTS)))


@given(STEPS, st.booleans(), st.booleans())
def test_whatever_happens_a_contribution_keeps_its_seat_and_the_record_verifies(steps, partners, by_name):
    at = WaitingTable(invited=("host", *GUESTS) if by_name else (), partners=partners)
    fixed = {}
    for step, player in steps:
        seat = at.table.seat_of(player)
        if at.table.outcome or at.table.round:
            break
        if step == "withdraw":
            at.withdraw(player)
        elif step == "sit" and at.table.phase == "waiting" and seat is None:
            if not by_name or player in at.table.invited:
                at.sit(player)
        elif step == "contribute" and seat is not None and at.table.seats[seat].contribution is None:
            at.contribute(player)
        seats = enumerate(at.table.seats)
        held = {each.contribution: each.place or n for n, each in seats if each.contribution}
        assert fixed.items() <= held.items()
        fixed = held
    if not at.table.round:
        at.wait(1_000_000)

    assert fault_in(at) is None
