"""The sentences of okey's coach, under Node."""

from typing import get_args

from msgspec import to_builtins

from kahvehane_okey.rules.advice import Advice, Option, Plan, Position, Reason
from tests.support.node import evaluate
from tests.support.okey import GROUPS, INDICATOR, tiles

RACK = tiles(f"{GROUPS} k13")
NOTHING = Plan(RACK)
MELDS = Plan(tiles("r9 k13 y5"), (tiles("r3 r4 r5 r6"),), "melds", 104)
WHY = """async (cases) => {
    const { whyWorse } = await import("./okey/coach/reasons.js");
    return cases.map(([advice, reason]) => whyWorse(advice, 1, reason));
}"""


def discard(tile, **figures):
    return Option("discard", figures.pop("value", 0.3), 0, True, tile, **{"distance": 2} | figures)


def okey(best, worse):
    return Advice(Position("okey", INDICATOR, RACK, 30, ((),) * 4, ((),) * 4), [best, worse])


def yuzbir(best, worse, plans=(NOTHING, MELDS), opened=False):
    position = Position("yuzbir", INDICATOR, RACK, 10, ((),) * 4, ((),) * 4, opened=(opened,) * 4)
    return Advice(position, [best, worse], list(plans))


def take(tile, **figures):
    return Option("take", 0.3, 0, True, tile, **figures)


DRAW = Option("draw", 0.2, 0, True, distance=3, helping_count=9)
SENTENCES = {
    "missed_finish": (
        okey(Option("finish", 1, 0, True, "k13"), discard("r9")),
        "The hand was complete: putting down black 13 finishes it.",
    ),
    "missed_opening": (
        yuzbir(discard("r9", plan=1), discard("r9")),
        "This rack can open now, with 104 points.",
    ),
    "opened_too_soon": (
        yuzbir(discard("r9"), discard("r9", plan=1)),
        "The rack can open, but here it pays to wait.",
    ),
    "kept_points": (
        yuzbir(discard("k13"), discard("r9"), [Plan(tiles("r9 k13 b2"))], opened=True),
        "This leaves 15 points on the rack, where 11 would do.",
    ),
    "missed_take": (
        okey(take("b6", distance=2), DRAW),
        "Taking blue 6 leaves the rack 2 tiles from finishing, instead of 3.",
    ),
    "poor_take": (
        okey(DRAW, take("b6", distance=3)),
        "Blue 6 brings the rack no nearer to finishing, while 9 unseen tiles would.",
    ),
    "gave_okey": (
        okey(discard("r9"), discard("y5")),
        "Yellow 5 is the okey, and can stand for any tile that the rack lacks.",
    ),
    "penalty": (
        yuzbir(discard("r9"), discard("k13", penalty=101)),
        "Black 13 fits a meld on the table, so discarding it costs a penalty of 101.",
    ),
    "further_away": (
        yuzbir(discard("r9", distance=12), discard("k13", distance=30)),
        "Discarding red 9 leaves the rack 12 points from opening; "
        "discarding black 13 leaves it 30 points away.",
    ),
    "fewer_helpers": (
        okey(discard("r9", helping_count=7), discard("b6", helping_count=3)),
        "Discarding red 9 leaves 7 tiles that help; discarding blue 6 leaves 3.",
    ),
    "fed_next": (
        okey(discard("r9", feeds=0.1), discard("b6", feeds=0.45)),
        "The next player is likelier to take blue 6 (45%) than red 9 (10%).",
    ),
    "pairs_too_early": (
        okey(discard("r9"), discard("b6", by_pairs=True)),
        "It is too early to go for pairs: discarding red 9 keeps the sets and runs, which promise more.",
    ),
    "pairs_too_late": (
        okey(discard("r9", by_pairs=True), discard("b6")),
        "It is time to go for pairs: after discarding red 9, the rack lacks 2 tiles.",
    ),
    "worse_prospects": (
        yuzbir(discard("r9", value=-20), discard("b6", value=41.2)),
        "The better choice ends the hand on about −20 points, and this one on 41 points. Less is better.",
    ),
}


def why(cases):
    return evaluate(WHY, to_builtins(cases))


def test_every_reason_has_its_sentence_which_the_figures_alone_give_too():
    cases = [(SENTENCES[reason][0], given) for reason in get_args(Reason) for given in (reason, None)]

    assert why(cases) == [SENTENCES[reason][1] for reason in get_args(Reason) for _ in range(2)]


def test_a_reason_that_the_figures_do_not_show_is_not_claimed():
    alike = okey(discard("r9", value=0.31), discard("b6", value=0.24))
    points_and_pairs = yuzbir(discard("r9", distance=2, by_pairs=True), discard("b6", distance=30))

    *sentences, in_two_units = why(
        [*((alike, reason) for reason in get_args(Reason)), (points_and_pairs, "further_away")]
    )

    assert set(sentences) == {"The better choice wins about 31% of such hands, and this one 24%."}
    assert in_two_units == "It is time to go for pairs: after discarding red 9, the rack lacks 2 pairs."
