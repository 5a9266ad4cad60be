import pytest

from kahvehane_okey.bot.yuzbir.turn import LEVELS, choose
from kahvehane_okey.rules.yuzbir import YUZBIR, Discard, Draw, Lay, PutBack, Take
from tests.support.yuzbir import FIVE_PAIRS, OPENING, Bench

JUNK = "r1 k9 b13 y1 y9 b2 r4"


def next_of(level, bench):
    return choose(LEVELS[level], YUZBIR.view(bench.state, 0), 1)


def after_turn(level, bench):
    while bench.table.turn and bench.table.turn.seat == 0:
        bench.send(0, next_of(level, bench))
    return bench.felt


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_finishes_when_it_can_and_puts_back_a_useless_tile(level):
    finishing = Bench().given(f"{OPENING} y13")
    useless = Bench().given(JUNK, offered="k13")
    useless.move(Take)

    assert after_turn(level, finishing).sheet[0].finisher == 0
    assert isinstance(next_of(level, useless), PutBack)


@pytest.mark.parametrize(("level", "notices"), [("easy", False), ("medium", True), ("hard", True)])
def test_only_a_beginner_overlooks_pairs_a_discard_that_opens_and_a_playable_tile(level, notices):
    pairs = Bench().given(f"{FIVE_PAIRS} k1 b13 y8", pile=0)
    one_short = Bench().given(f"{OPENING.replace('r11', 'k9')} y1", offered="r11")
    playable = Bench().given("r1 k9 b13", laid={2: "r2 r3 r4"})

    assert isinstance(next_of(level, pairs), Lay if notices else Discard)
    assert isinstance(next_of(level, one_short), Take if notices else Draw)
    assert (next_of(level, playable).tile != "r1") == notices


@pytest.mark.parametrize(
    ("options", "position", "opens"),
    [
        ({}, {}, False),
        ({}, {"laid": {2: "k11 k12 k13"}}, False),
        ({}, {"pile": 3}, True),
        ({}, {"counts": (21, 3, 21, 21)}, True),
        ({"partners": True}, {"laid": {2: "k11 k12 k13"}}, True),
    ],
)
def test_zor_waits_unless_it_may_be_caught_or_its_partner_can_use_its_melds(options, position, opens):
    bench = Bench(**options).given(f"{OPENING} {JUNK}", **position)

    assert bool(after_turn("hard", bench).openings[0]) == opens


def test_zor_keeps_an_okey_to_finish_on():
    bench = Bench().given("r7 r8 r9 y5 k1", laid={0: "k2 k3 k4"})

    assert after_turn("hard", bench).sheet[0].doublings == ("okey",)


def test_of_two_like_tiles_zor_discards_the_one_that_its_neighbour_threw_away():
    def discard_after(thrown):
        bench = Bench().given(thrown, seat=2, offered=thrown)
        return next_of("hard", bench.given("r9 b9")).tile

    assert [discard_after(tile) for tile in ("r9", "b9")] == ["r9", "b9"]
