import pytest

from kahvehane_tavla.rules import Board, plays
from kahvehane_tavla.rules.board import START
from kahvehane_tavla.rules.events import GameWon, Played
from kahvehane_tavla.rules.plays import can_play, check
from tests.support.positions import BLACK, WHITE, moves, position
from tests.support.pure_table import given, refused
from tests.support.vectors import vectors


def test_a_lone_checker_is_hit_and_the_hitter_may_run_on():
    table = given(position("""
        point   13  10  19
        white    1   .   .
        black    .   1  14
    """), (3, 2))  # fmt: skip

    table.play("13/10 10/8")

    assert table.state.sides == position("""
        point   8  19  bar
        white   1   .    .
        black   .  14    1
    """)


@pytest.mark.parametrize(
    ("play", "code"),
    [
        ("24/19 24/21", "point_closed"),
        ("7/2 13/10", "no_checker"),
        ("0/-5 13/10", "no_checker"),
        ("99/94 13/10", "no_checker"),
        ("13/9 13/10", "no_such_die"),
        ("13/8 13/8", "no_such_die"),
        ("13/8 13/10 8/5", "no_such_die"),
        ("13/8", "die_wasted"),
        ("", "die_wasted"),
        ("6/3 3/off:5", "not_all_home"),
    ],
)
def test_an_illegal_play_is_refused_with_its_cause(play, code):
    with refused(code):
        given((START, START), (5, 3)).play(play)


def test_a_hit_checker_enters_before_any_other_moves():
    table = given(position("""
        point   bar  13  19
        white     1   2   .
        black     .   .  15
    """), (4, 3))  # fmt: skip

    with refused("must_enter"):
        table.play("13/10 bar/21")
    assert Played(WHITE, moves("bar/21 13/10")) in table.play("bar/21 13/10")


def test_a_first_move_that_would_strand_the_other_die_is_refused():
    table = given(position("""
        point   24  8  18  1
        white    1  1   .  .
        black    .  .   2  2
    """), (6, 1))  # fmt: skip

    with refused("die_wasted"):
        table.play("8/7")
    assert Played(WHITE, moves("8/2 24/23")) in table.play("8/2 24/23")


def test_when_only_one_die_can_be_played_it_is_the_larger():
    table = given(position("""
        point   24  13
        white    1   .
        black    .   2
    """), (6, 5))  # fmt: skip

    with refused("larger_die"):
        table.play("24/19")
    assert Played(WHITE, moves("24/18")) in table.play("24/18")


def test_a_die_may_not_be_wasted_while_bearing_off():
    table = given(position("""
        point   5  2  19
        white   1  1   .
        black   .  .  15
    """), (6, 1))  # fmt: skip

    with refused("die_wasted"):
        table.play("5/off:6")
    with refused("checker_behind"):
        table.play("2/off:6 5/4")


def test_the_last_checker_ends_the_game_at_once():
    table = given(position("""
        point   5  19
        white   1   .
        black   .  14
    """), (6, 1))  # fmt: skip

    assert GameWon(WHITE, 1, "single") in table.play("5/off:6")
    assert table.table.turn is None


def test_the_last_checker_must_hit_on_its_way_if_that_uses_both_dice():
    table = given(position("""
        point   5  4  19
        white   1  .   .
        black   .  1  14
    """), (6, 1))  # fmt: skip

    with refused("die_wasted"):
        table.play("5/off:6")
    table.play("5/4 4/off:6")
    assert table.state.sides[BLACK][24] == 1


def test_the_referee_accepts_each_listed_play_and_no_part_of_one():
    for case in vectors("tavla-plays"):
        board, dice = Board(tuple(case["mover"]), tuple(case["opponent"])), tuple(case["dice"])
        assert can_play(board, dice) == bool(case["count"]), case["id"]
        for play in list(plays(board, dice).values())[:5]:
            check(board, dice, play)
            with refused("die_wasted"):
                check(board, dice, play[:-1])
