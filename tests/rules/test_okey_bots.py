from random import Random

import pytest

from benchmarks.okey_bots import MOST_TURNS, Hand, play
from kahvehane_okey.bot.levels import LEVELS, discards, takes
from kahvehane_okey.bot.situation import Situation

every_level = pytest.mark.parametrize("level", LEVELS)

OKEY = "y13"


def holding(tiles, **seen):
    return Situation("y12", tuple(tiles.split()), **{key: tuple(text.split()) for key, text in seen.items()})


@every_level
@pytest.mark.parametrize(
    ("rack", "offered"),
    [
        ("r1 r2 r3  k5 k6 k7  b9 k9 y9 r9  b12 b13 b11  y4", "b1"),
        ("r1 r1  k3 k3  b5 b5  y7 y7  r9 r9  k11 k11  b13  y4", "b13"),
    ],
    ids=["groups", "pairs"],
)
def test_a_bot_takes_the_discard_that_finishes_and_then_finishes(level, rack, offered):
    assert takes(LEVELS[level], holding(rack), offered)
    assert discards(LEVELS[level], holding(f"{rack} {offered}")) == "y4"


@every_level
def test_a_bot_finishes_with_the_okey_when_it_can_because_that_doubles(level):
    assert discards(LEVELS[level], holding(f"r1 r2 r3 r4  k5 k6 k7  b9 k9 y9 r9  b1 b2 b3  {OKEY}")) == OKEY


@every_level
def test_a_bot_keeps_its_okeys_even_when_they_fit_nowhere(level):
    assert discards(LEVELS[level], holding(f"r1 r1 r4 r7 r10  k2 k5 k8 k11  b3 b6 b9 b12 f  {OKEY}")) != OKEY


@every_level
def test_a_bot_never_puts_down_the_discard_that_it_has_just_taken(level):
    for seed in range(10):
        hand = Hand(Random(seed))
        hand.discard(0, LEVELS[level])
        for seat in [1, 2, 3, 0] * 6:
            offered, pile = hand.discarded[seat - 1][-1], len(hand.pile)
            hand.draw(seat, LEVELS[level])
            hand.discard(seat, LEVELS[level])
            if hand.won_by(seat):
                break
            assert len(hand.pile) < pile or hand.discarded[seat][-1] != offered


@every_level
def test_the_same_deal_is_played_the_same_way_and_ends(level):
    first, again = play(LEVELS[level], seed=0, number=0), play(LEVELS[level], seed=0, number=0)

    assert (first.won, first.turns) == (again.won, again.turns)
    assert first.turns < MOST_TURNS


def test_medium_takes_a_discard_only_if_it_then_groups_more_tiles():
    rack = holding("r1 r2 r3  k5 k6  b9 y9  b2 y4 r7 k11 r12 b13 y6")

    assert takes(LEVELS["medium"], rack, "r4")
    assert takes(LEVELS["medium"], rack, "k7")
    assert not takes(LEVELS["medium"], rack, "k12")


def test_medium_discards_the_ungrouped_tile_with_fewest_neighbours():
    assert (
        discards(LEVELS["medium"], holding("r1 r2 r3  k5 k6  b9 y9  b2 b3  y4 y6  r7 r8  k4  k12")) == "k12"
    )


def test_medium_keeps_a_group_though_its_loose_tiles_have_more_neighbours():
    rack = holding("r11 r12 r13  k2 k3 k5 k6 k8 k9  b2 b3 b5 b6 b8 b9")

    assert discards(LEVELS["medium"], rack)[0] != "r"


def test_hard_goes_for_pairs_when_dealt_many():
    rack = "r1 r1  k4 k4  b7 b7  y10 y10  r12 r12  k8  b2 y5 r6"

    assert takes(LEVELS["hard"], holding(rack), "k8")
    assert not takes(LEVELS["medium"], holding(rack), "k8")
    assert discards(LEVELS["hard"], holding(f"{rack} k8")) in {"b2", "y5", "r6"}


def test_hard_gives_up_the_wait_whose_tiles_are_all_gone():
    rack = "r1 r2 r3 r4  b10 b11 b12 b13  r9 k9 y9  k5 k6  y2 y3"

    assert discards(LEVELS["hard"], holding(rack, discards="k4 k4 k7", taken="k7")) in {"k5", "k6"}
    assert discards(LEVELS["hard"], holding(rack, discards="y1 y1 y4", taken="y4")) in {"y2", "y3"}


def test_hard_does_not_feed_the_next_player_what_they_have_been_taking():
    rack = "r1 r2 r3 r4  r10 r11 r12  r7 r8  y1 y2 y3 y4  k6  b6"

    assert discards(LEVELS["hard"], holding(rack, taken="k5 b5", next_took="k5")) == "b6"
    assert discards(LEVELS["hard"], holding(rack, taken="k5 b5", next_took="b5")) == "k6"
