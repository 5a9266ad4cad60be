import pytest

from kahvehane.table.events import StoodIn
from kahvehane_okey.rules.yuzbir import Discard, Draw, Lay, LayOff, Meld, PutBack, Swap, Take
from kahvehane_okey.rules.yuzbir.events import HandVoided, TileDiscarded, TileReturned
from kahvehane_okey.rules.yuzbir.felt import Opening
from kahvehane_okey.rules.yuzbir.melds import is_valid, worth
from tests.support.okey import tiles
from tests.support.pure_table import refused
from tests.support.yuzbir import FIVE_PAIRS, OKEY_TILE, OPENING, Bench, melds

WORTH_100 = "r9 r10 r11, k12 b12 y12, b4 y5 b6, k2 k3 k4, r1 r2 r3 r4"
ALL_21 = "r1 r2 r3, k1 k2 k3, b1 b2 b3, y1 y2 y3, r1 k1 b1, r2 k2 b2, r3 k3 b3"


def test_the_deal_is_22_and_21_each_with_a_pile_of_20():
    bench = Bench()

    assert ([len(rack) for rack in bench.state.racks], len(bench.state.pile)) == ([22, 21, 21, 21], 20)
    with refused("already_drawn"):
        bench.move(Draw)


@pytest.mark.parametrize(
    ("kind", "text", "points"),
    [
        ("run", "r11 r12 r13", 36),
        ("run", "y5 y5 r13", 36),
        ("set", "y5 y5 r13", 39),
        ("run", "y4 f y6", 15),
        ("set", "r5 k5 f", 15),
        ("run", "r12 r13 r1", None),
        ("run", "r12 r13 y5", None),
        ("run", "y5 r1 r2", None),
        ("run", "r4 f r6", None),
        ("run", "r3 r2 r1", None),
        ("set", "r5 r5 k5", None),
        ("set", "r7 k7 b7 y7 y5", None),
        ("pair", "f f", 0),
        ("pair", "y5 k9", 0),
        ("pair", "r5 k5", None),
    ],
)
def test_what_a_meld_is_worth_if_it_is_one(kind, text, points):
    meld = Meld(kind, tiles(text))

    assert (worth(meld, OKEY_TILE) if is_valid(meld, OKEY_TILE) else None) == points


@pytest.mark.parametrize(
    ("text", "opening"),
    [(OPENING, Opening("melds", 101)), (FIVE_PAIRS, Opening("pairs", 5)), (ALL_21, Opening("melds", 42))],
)
def test_the_three_ways_to_open(text, opening):
    bench = Bench().given(f"{text} y13")

    bench.move(Lay, melds(text))

    assert (bench.felt.openings[0], bench.state.racks[0]) == (opening, ("y13",))


@pytest.mark.parametrize(
    ("rack", "laid", "code"),
    [
        (f"{WORTH_100} y13", WORTH_100, "too_few_points"),
        (f"{FIVE_PAIRS} y13", FIVE_PAIRS[7:], "too_few_pairs"),
        (f"{OPENING} r1 r1 y13", f"{OPENING}, r1 r1", "mixed_opening"),
        (f"{OPENING} r1 r2 y13", f"{OPENING}, r1 r2", "not_a_meld"),
        (f"{OPENING} y13", "", "not_a_meld"),
        (f"{OPENING} y13", f"{OPENING}, r9 r10 r11", "no_such_tile"),
        (OPENING, OPENING, "keep_a_tile"),
    ],
)
def test_a_wrong_opening_is_refused(rack, laid, code):
    with refused(code):
        Bench().given(rack).move(Lay, melds(laid))


@pytest.mark.parametrize(
    ("laid", "more", "code"),
    [
        ({0: OPENING}, "r1 r1", "no_pairs_yet"),
        ({0: FIVE_PAIRS}, "r1 r2 r3", "pairs_only"),
        ({0: OPENING, 1: FIVE_PAIRS}, "r1 r1", None),
        ({0: FIVE_PAIRS}, "r1 r1", None),
        ({0: OPENING}, "r1 r2 r3", None),
    ],
)
def test_what_may_be_laid_after_opening(laid, more, code):
    bench = Bench().given("r1 r1 r2 r3 y13", laid=laid)

    if code:
        with refused(code):
            bench.move(Lay, melds(more))
    else:
        bench.move(Lay, melds(more))
        assert bench.felt.melds[-1:] == melds(more)


def test_each_end_of_a_run_takes_two_tiles_in_a_turn():
    bench = Bench().given("r3 r4 r5 r9 y5 y13", laid={0: "k1 b1 y1", 2: "r6 r7 r8"})

    for tile in ("r5", "r4", "r9"):
        bench.move(LayOff, tile, 1)
    with refused("end_used_up"):
        bench.move(LayOff, "r3", 1)
    with refused("does_not_fit"):
        bench.move(LayOff, "y13", 1)
    bench.move(LayOff, "y5", 1)

    assert bench.felt.melds[1].tiles == tiles("r4 r5 r6 r7 r8 r9 y5")


def test_nothing_is_laid_off_before_opening_on_a_pair_or_from_the_last_tile():
    with refused("not_opened"):
        Bench().given("r5 y13", laid={2: "r6 r7 r8"}).move(LayOff, "r5", 0)
    with refused("does_not_fit"):
        Bench().given("y5 y13", laid={0: FIVE_PAIRS}).move(LayOff, "y5", 0)
    with refused("keep_a_tile"):
        Bench().given("r5", laid={0: "r6 r7 r8"}).move(LayOff, "r5", 0)


@pytest.mark.parametrize(
    ("meld", "tile", "after"),
    [
        ("b4 y5 b6", "b5", "b4 b5 b6"),
        ("y4 y5 y6", "f", "y4 f y6"),
        ("r13 y5", "r13", "r13 r13"),
        ("r7 k7 b7 y5", "y7", "r7 k7 b7 y7"),
        ("r7 k7 y5 y5", "y7", "r7 k7 y7 y5"),
        ("r7 k7 y5", "b7", None),
        ("y5 y5", "r1", None),
        ("b4 y5 b6", "b7", None),
    ],
)
def test_swapping_a_tile_for_an_okey(meld, tile, after):
    bench = Bench().given(f"{tile} y13", laid={1: meld, 0: "k1 b1 y1"})

    if after:
        bench.move(Swap, tile, 0)
        assert (bench.felt.melds[0].tiles, bench.state.racks[0]) == (tiles(after), ("y13", OKEY_TILE))
    else:
        with refused("no_okey_to_swap"):
            bench.move(Swap, tile, 0)


def test_a_taken_tile_must_be_in_the_opening_or_go_back():
    bench = Bench().given(f"{OPENING} y13", offered="r8")
    with refused("too_early"):
        bench.move(Lay, melds(OPENING))
    bench.move(Take)

    with refused("taken_tile_unused"):
        bench.move(Lay, melds(OPENING))
    with refused("taken_tile_unused"):
        bench.move(Discard, "y13")
    bench.move(Lay, melds(f"r8 {OPENING}"))

    with refused("nothing_taken"):
        bench.move(PutBack)
    assert TileDiscarded(0, "y13", automatic=False, penalty=None) in bench.move(Discard, "y13")


def test_after_putting_back_the_player_draws_and_table_moves_stand():
    bench = Bench().given("r12 y13 y9", laid={0: OPENING}, offered="y1")
    bench.move(Take)
    bench.move(LayOff, "r12", 0)

    bench.move(PutBack)

    with refused("must_draw"):
        bench.move(Take)
    assert (bench.felt.melds[0].tiles[-1], bench.felt.discards[3], bench.felt.penalties[0]) == (
        "r12",
        (("y1", False),),
        (),
    )
    bench.move(Draw)
    assert len(bench.state.racks[0]) == 3


@pytest.mark.parametrize(
    ("tile", "penalty"),
    [("y5", "okey_discarded"), ("r8", "playable_discarded"), ("b5", "playable_discarded"), ("y13", None)],
)
def test_a_discard_is_penalised_even_before_opening(tile, penalty):
    bench = Bench().given("y5 r8 b5 y13", laid={2: OPENING})

    assert bench.move(Discard, tile)[0].penalty == penalty


def test_a_fourth_opening_by_pairs_voids_the_hand_and_its_penalties():
    others = {1: "r1 r1", 2: "k1 k1", 3: "b1 b1"}
    bench = Bench().given(f"{FIVE_PAIRS} y13", laid=others, penalties=((), ("okey_discarded",), (), ()))

    assert HandVoided() in bench.move(Lay, melds(FIVE_PAIRS))
    bench.wait(8)

    assert (bench.felt.hand, bench.felt.mover, bench.felt.totals, bench.felt.penalties[1]) == (
        1,
        1,
        (0,) * 4,
        (),
    )


@pytest.mark.parametrize(
    ("options", "rival", "text", "code"),
    [
        ({}, 1, OPENING, None),
        ({"katlamali": True}, 1, OPENING, "too_few_points"),
        ({"katlamali": True}, 1, f"{OPENING} k7", None),
        ({"katlamali": True}, 1, ALL_21, None),
        ({"katlamali": True}, 1, FIVE_PAIRS, None),
        ({"katlamali": True, "partners": True}, 2, OPENING, None),
        ({"katlamali": True, "partners": True}, 3, OPENING, "too_few_points"),
    ],
)
def test_katlamali_means_beating_each_opponents_opening_of_the_same_kind(options, rival, text, code):
    bench = Bench(**options).given(f"{text} y13", laid={rival: "k11 k12 k13"})

    if code:
        with refused(code):
            bench.move(Lay, melds(text))
    else:
        bench.move(Lay, melds(text))
        assert bench.felt.openings[0]


@pytest.mark.parametrize(
    ("rack", "discarded"), [("y5 r8 y9 b9 r13", "b9"), ("y5 r12 r8", "r8"), ("y6 f y7", "f"), ("y5 y5", "y5")]
)
def test_a_timeout_discards_the_lowest_tile_that_is_free_of_penalty(rack, discarded):
    bench = Bench().given(rack, laid={2: "r9 r10 r11"})

    assert bench.wait(90)[0].tile == discarded


def test_a_timeout_returns_a_taken_tile_and_draws_and_the_second_hands_the_seat_over():
    bench = Bench().given("k13 y13", offered="r8")
    bench.move(Take)

    events = bench.wait(90)

    assert (events[0], bench.felt.pile, bench.felt.counts[0]) == (TileReturned(0, "r8"), 19, 2)
    assert [StoodIn(0) in bench.wait(90) for _ in range(4)] == [False, False, False, True]
