"""Who is missing at a table that waits, and who is seated at a room's next table."""

from collections import defaultdict

from kahvehane.table.commands import Contribute
from kahvehane_lobby.rooms.gathering import seating_for
from kahvehane_lobby.rooms.members import Member
from kahvehane_lobby.tables.setup import setup_of
from kahvehane_lobby.tables.waiting import missing_at
from tests.support.pure_table import PureTable

NO_BLOCKS = defaultdict(set)


def inside(**last_seated):
    return [Member(player, True, at, None) for player, at in last_seated.items()]


def test_whoever_has_stepped_out_is_missing_even_after_contributing_and_a_program_is_not():
    bench = PureTable()
    bench.sit("host")
    bench.sit("friend")
    bench.send(0, Contribute("0" * 64))

    assert missing_at(bench.table, {}) == ["friend"]
    assert missing_at(bench.table, {"host": False, "friend": True}) == ["host"]


def test_the_chosen_partner_sits_opposite_and_those_who_have_waited_longest_play():
    members = inside(ali=0, can=9, ece=1, naz=2, veli=9)

    assert seating_for("ali", members, NO_BLOCKS, setup_of("okey", {"partners": True}), "veli") == [
        "ali",
        "ece",
        "veli",
        "naz",
    ]
    assert seating_for("can", members, NO_BLOCKS, setup_of("tavla", {}), None) == ["can", "ali"]
