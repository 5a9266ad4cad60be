from collections import Counter

import pytest
from msgspec.structs import replace

from kahvehane.table.commands import Ready
from kahvehane.table.events import Outcome
from kahvehane_dice.rules import draw
from kahvehane_okey.rules import Discard, Draw, Finish, Show, Take, in_groups, in_pairs
from kahvehane_okey.rules.deal import SHUFFLE_BOUNDS, deal
from kahvehane_okey.rules.events import Discarded, Finished, HandDrawn, Showed
from tests.support.okey import GROUPS, PAIRS, dealt, holding, is_group, pass_turn, tiles
from tests.support.pure_table import refused
from tests.support.vectors import vectors


def finish(table, tile=None):
    turn = table.table.turn
    [finished] = [e for e in table.send(turn.seat, Finish(tile, turn=turn.number)) if isinstance(e, Finished)]
    return finished


def test_deals_match_the_vectors():
    for case in (each for each in vectors("fairness") if each["kind"] == "okey"):
        terms = bytes.fromhex(case["seed"]), case["table"], case["contributions"]
        indicator, racks, pile = deal(draw(*terms, f"deal:{case['hand']}", SHUFFLE_BOUNDS), case["first"])

        assert (indicator, list(map(list, racks)), list(pile)) == (
            case["indicator"],
            case["racks"],
            case["pile"],
        )


def test_every_arrangement_is_made_of_true_groups_of_the_hands_own_tiles():
    for case in vectors("okey-hands"):
        groups, pairs = (
            arrange(case["indicator"], tuple(case["tiles"])) for arrange in (in_groups, in_pairs)
        )

        assert all(is_group(case["indicator"], group) for group in groups), case["id"]
        assert all(Counter(sum(laid, ())) <= Counter(case["tiles"]) for laid in (groups, pairs)), case["id"]


def test_the_starter_discards_without_drawing_and_the_next_seat_may_take_it():
    table = dealt(f"{GROUPS} k7")
    with refused("stale"):
        table.send(0, Draw(turn=1))
    with refused("already_drawn"):
        table.send(0, Draw(turn=1, step=1))
    with refused("no_such_tile"):
        table.send(0, Discard("k8", turn=1))
    table.send(0, Discard("k7", turn=1))

    with refused("too_early"):
        table.send(1, Discard(table.state.racks[1][0], turn=2))
    with refused("not_your_turn"):
        table.send(2, Take(turn=2))
    table.send(1, Take(turn=2))
    assert (table.state.racks[1][-1], table.state.felt.pile) == ("k7", 48)


@pytest.mark.parametrize(
    ("rack", "down", "cost", "pairs"),
    [
        (f"{GROUPS} k7", "k7", 2, False),
        (f"{PAIRS} k7", "k7", 4, True),
        (f"{GROUPS} y5", "y5", 4, False),
        (f"{PAIRS} y5", "y5", 8, True),
        ("r1 r1 r2 r2 r3 r3 k5 k5 k6 k6 k7 k7 k8 k8 b11", "b11", 4, True),
    ],
    ids=["groups", "pairs", "okey down", "both", "either way counts as pairs"],
)
def test_a_finish_costs_the_others_and_unnamed_the_best_tile_goes_down(rack, down, cost, pairs):
    table = dealt(rack, points=20)

    finished = finish(table)

    assert (finished.tile, finished.cost, finished.pairs) == (down, cost, pairs)
    assert sorted((*sum(finished.groups, ()), down)) == sorted(tiles(rack))
    assert table.state.felt.scores == (20, 20 - cost, 20 - cost, 20 - cost)


def test_the_selected_tile_is_the_one_put_down():
    with refused("wrong_finishing_tile"):
        finish(dealt(f"{GROUPS} k7"), "r3")
    assert finish(dealt(f"{GROUPS} y5"), "r3").cost == 2


def test_a_false_joker_is_not_wild_and_a_wrong_try_costs_nothing():
    table = dealt(GROUPS.replace("b12", "f") + " k7", points=20)
    before = table.state

    with refused("hand_unfinished"):
        finish(table)
    assert table.state == before


def test_a_single_hand_ends_the_table_and_the_rest_tie():
    table = dealt(f"{GROUPS} k7")
    finish(table)

    assert table.table.outcome == Outcome("played", ranks=(1, 2, 2, 2))


def test_the_hand_is_a_draw_when_the_last_tile_is_drawn_and_its_drawer_discards():
    table = dealt()
    for _ in range(48):
        pass_turn(table)
    assert (table.state.felt.pile, table.table.outcome) == (1, None)

    assert HandDrawn() in pass_turn(table)
    assert table.table.outcome == Outcome("played", ranks=(1, 1, 1, 1))


def test_the_hand_is_a_draw_after_400_turns():
    table = dealt()
    pass_turn(table)
    while turn := table.table.turn:
        table.send(turn.seat, Take(turn=turn.number))
        pass_turn(table)

    assert sum(isinstance(event, Discarded) for event in table.log) == 400
    assert table.state.felt.result == HandDrawn()


def test_the_twin_is_shown_once_before_ones_own_first_draw_even_out_of_turn():
    table = dealt(f"{GROUPS} k7", points=10)
    table.state = replace(table.state, racks=(table.state.racks[0], tiles(PAIRS), ("y4",) * 14, ("y4",) * 14))
    with refused("no_such_tile"):
        table.send(1, Show(round=1))

    assert table.send(3, Show(round=1)) == [Showed(3)]
    assert table.state.felt.scores == (9, 9, 9, 10)
    with refused("too_late_to_show"):
        table.send(3, Show(round=1))


def test_the_twin_cannot_be_shown_after_drawing_or_in_a_single_hand():
    table = dealt(f"{GROUPS} y4", points=10)
    table.send(0, Discard("y4", turn=1))
    table.send(1, Take(turn=2))

    with refused("too_late_to_show"):
        table.send(1, Show(round=1))
    with refused("no_score"):
        dealt(f"{GROUPS} y4").send(0, Show(round=1))


def test_a_match_goes_on_with_the_next_starter_until_somebody_reaches_zero():
    table = dealt(f"{PAIRS} k7", points=6)
    finish(table)
    for seat in range(4):
        table.send(seat, Ready(round=1))
    assert (table.table.round, table.table.turn.seat) == (2, 1)

    table.state = holding(table.state, f"{GROUPS} k7", seat=1)
    finish(table)

    assert table.table.outcome == Outcome("played", ranks=(1, 2, 3, 3), scores=(4, 2, 0, 0))
