from random import Random

import pytest
from msgspec import json
from msgspec.structs import replace

from kahvehane.records.table import decode_record
from kahvehane_okey.bot.decisions import decisions_in
from kahvehane_okey.bot.judging import Decision, review_of
from kahvehane_okey.bot.yuzbir.advice import SCALE, advise, review_decisions
from kahvehane_okey.bot.yuzbir.packing import Packer
from kahvehane_okey.rules.advice import Review
from kahvehane_okey.rules.events import Drew
from kahvehane_okey.rules.solver import BIT, pack
from kahvehane_okey.rules.tiles import FACES, FULL_SET, without
from kahvehane_okey.rules.yuzbir import YUZBIR, Draw, Lay, PutBack, Take
from kahvehane_okey.rules.yuzbir.events import Laid, LaidOff, TileDiscarded
from kahvehane_okey.rules.yuzbir.solver import best_melds, points_of
from tests.support.offline_table import OfflineTable
from tests.support.okey import INDICATOR, tiles
from tests.support.yuzbir import FIVE_PAIRS, OKEY_TILE, OPENING, Bench, melds

JUNK = "r1 k9 b13 y1 y9 b2 r4 y7"
ONE_SHORT = f"{OPENING.replace('r11', 'b9')} r1 k8 y1 y7 b2 r4 b13"
"""Red 11 opens it."""
OWN = {0: "k2 k3 k4, r12 b12 y12"}


def sight_of(rack, options=None, **position):
    return YUZBIR.view(Bench(**options or {}).given(rack, **position).state, 0)


def discard(tile):
    return TileDiscarded(0, tile, automatic=False, penalty=None)


def mistake_in(sight, *played):
    [review] = review_decisions([Decision(0, 1, 0, sight, played)])
    return review.mistake


def decisions_of(table):
    return decisions_in(decode_record(YUZBIR, json.encode(table.revealed().record())))


def test_the_points_after_every_discard_and_draw_are_the_solvers():
    chance = Random(1)
    plain = [tile for tile in FULL_SET if tile not in (INDICATOR, OKEY_TILE)]
    for okeys in (0, 0, 1, 2):
        rack = (OKEY_TILE,) * okeys + tuple(chance.sample(plain, 14 - okeys))
        packer = Packer(*pack(INDICATOR, rack))
        for kept in (without(rack, rack[0]), without(rack, rack[-1])):
            now = packer.best(*pack(INDICATOR, kept)).points
            better = packer.after_draws(*pack(INDICATOR, kept))
            for tile in (each for each in FACES if each != OKEY_TILE and kept.count(each) < 2):
                solved = points_of(best_melds(INDICATOR, (*kept, tile)), OKEY_TILE)
                assert better.get(BIT[tile], [now])[0] == solved


def test_a_finish_is_valued_exactly_with_its_doublings_and_earlier_penalties():
    sight = sight_of("r7 r8 r9 y5", laid=OWN, penalties=(("okey_discarded",), (), (), ()))

    advice = advise(sight)

    best = advice.options[0]
    assert (best.action, best.tile, best.value) == ("finish", OKEY_TILE, -202 + 101)
    assert advice.plans[best.plan].laid == (tiles("r7 r8 r9"),)


def test_a_finish_comes_before_a_rack_that_is_sure_to_finish_later():
    assert advise(sight_of("r7 r8 r9 b1", laid=OWN, pile=5)).options[0].action == "finish"


def test_the_last_turn_is_valued_exactly():
    advice = advise(sight_of("r1 k5 b13", laid=OWN, pile=0))

    values = {(advice.plans[each.plan].laid, each.tile): each.value for each in advice.options}
    assert values == {
        ((), "r1"): 18,
        ((), "b13"): 6,
        ((), "k5"): 14 + 101,
        ((("k5",),), "r1"): 13,
        ((("k5",),), "b13"): 1,
    }


def test_a_hint_says_how_far_each_discard_leaves_the_rack_and_which_tiles_help():
    advice = advise(sight_of("r9 r10, k12 b12 y12, k3 k4 k5, b7 b8 b9, y1"))

    options = {each.tile: each for each in advice.options}
    assert len(options) == 12
    assert set(options["y1"].groups) == {tiles("k12 b12 y12"), tiles("k3 k4 k5"), tiles("b7 b8 b9")}
    assert options["y1"].distance == 101 - 72
    assert options["y1"].helping == tiles("r8 r11 r12 k2 k6 k9 b6 b10 y9 y5")
    assert options["y1"].helping_count == 20
    assert options["r9"].helping == tiles("r12 k2 k6 b6 b10 y5")


def test_a_rack_that_opens_both_ways_has_a_plan_for_each():
    advice = advise(sight_of("r11 r11 r12 r12 r13 r13 k10 k10 k11 k11 k12 k12 b1 y2"))

    assert {(plan.opens, plan.points) for plan in advice.plans} == {(None, 0), ("melds", 138), ("pairs", 138)}


@pytest.mark.parametrize(
    ("reason", "rack", "position", "played"),
    [
        ("missed_finish", "r7 r8 r9 b1", {"laid": OWN, "pile": 5}, [discard("r7")]),
        ("missed_opening", f"{OPENING} {JUNK}", {"pile": 1}, [discard("r1")]),
        ("kept_points", "r1 b13 y8", {"laid": OWN, "pile": 2}, [discard("r1")]),
        (
            "kept_points",
            "k5 k6 b13 y8",
            {"laid": OWN, "pile": 0},
            [LaidOff(0, "k5", 0, "high"), discard("b13")],
        ),
        (
            "opened_too_soon",
            f"{OPENING} r6 r7 b9 b10 y8 y9 y1 b1",
            {"pile": 20},
            [Laid(0, melds(OPENING)), discard("y1")],
        ),
        ("penalty", f"{ONE_SHORT} y2", {"laid": {2: "r1 r2 r3"}}, [discard("r4")]),
        ("gave_okey", f"{ONE_SHORT} y2", {}, [discard(OKEY_TILE)]),
        ("further_away", f"{ONE_SHORT} y2", {"pile": 12}, [discard("y12")]),
        ("missed_take", ONE_SHORT, {"offered": "r11", "pile": 3}, [Drew(0)]),
        ("fed_next", f"{ONE_SHORT} y2", {"options": {"fed_penalty": True}, "pile": 12}, [discard("b13")]),
        (
            "fewer_helpers",
            "r9 r10, k12 b12 y12, k2 k3 k4 k5 k6, b6 b7 b8, r1 y1 r3 y3 k9 k13 y6 r6 b1",
            {"pile": 12},
            [discard("r10")],
        ),
        (
            "pairs_too_early",
            "r11 r11 r12 r12 r13 r13 k10 k10 k11 k11 k12 b7 b8 b9 y8 y9 y10 r1 b3",
            {"pile": 0},
            [Laid(0, melds("r11 r11, r12 r12, r13 r13, k10 k10, k11 k11")), discard("k12")],
        ),
        (
            "pairs_too_late",
            "r11 r11 r12 r12 r13 r13 k11 k11 k12 k12 k13 k13 b9 b9 y10 y10 b7 b7 y8 y8 r1 b3",
            {"pile": 0},
            [Laid(0, melds("r11 r12 r13, r11 r12 r13, k11 k12 k13, k11 k12 k13")), discard("y10")],
        ),
    ],
)
def test_a_mistake_is_named(reason, rack, position, played):
    assert mistake_in(sight_of(rack, **position), *played).reason == reason


def test_the_best_play_and_one_as_good_are_not_mistakes():
    sight = sight_of("r13 b13 y1", laid=OWN, pile=0)

    assert [mistake_in(sight, discard(tile)) for tile in ("r13", "b13")] == [None, None]


def test_a_plan_that_the_solver_did_not_offer_is_judged_as_it_was_laid():
    sight = sight_of("r7 r8 r9 r10 b1 y2", laid=OWN, pile=0)

    mistake = mistake_in(sight, Laid(0, melds("r8 r9 r10")), discard("y2"))

    option = mistake.advice.options[mistake.played]
    assert mistake.advice.plans[option.plan].laid == (tiles("r8 r9 r10"),)
    assert (option.value, option.loss) == (8, 7)


def test_a_take_is_offered_only_if_the_tile_can_go_on_the_table():
    def actions(offered):
        return {each.action for each in advise(sight_of(ONE_SHORT, offered=offered)).options}

    assert actions("r11") == {"draw", "take"}
    assert actions("y10") == {"draw"}


def test_a_taken_tile_is_in_every_plan_or_else_goes_back():
    def advice_holding(tile):
        bench = Bench(put_back_penalty=True).given(ONE_SHORT, offered=tile)
        bench.move(Take)
        return advise(YUZBIR.view(bench.state, 0))

    assert [plan.opens for plan in advice_holding("r11").plans] == ["melds"]
    assert [(each.action, each.tile, each.penalty) for each in advice_holding("y10").options] == [
        ("draw", "y10", 101)
    ]


def test_a_hint_in_the_middle_of_a_turn_goes_on_from_what_is_laid():
    bench = Bench().given(f"{OPENING} k7 y1 b13", pile=0)
    bench.move(Lay, melds(OPENING))

    advice = advise(YUZBIR.view(bench.state, 0))

    best = advice.options[0]
    assert (advice.plans[best.plan].laid, advice.plans[best.plan].opens) == ((("k7",),), None)
    assert (best.tile, best.value) == ("b13", 1)


def test_a_fourth_opening_by_pairs_is_worth_nothing_and_forgives_penalties():
    others = {1: "r1 r1", 2: "k1 k1", 3: "b1 b1"}
    sight = sight_of(f"{FIVE_PAIRS} k13 b12 y9", laid=others, penalties=(("okey_discarded",), (), (), ()))

    best = advise(sight).options[0]

    assert (best.action, best.tile, best.value) == ("finish", None, 0)


def test_a_discard_that_may_open_the_next_player_costs_more_only_with_that_house_rule():
    def loss_of_a_high_tile(**options):
        advice = advise(sight_of(f"{OPENING} r1 y11 b2", options, pile=8))
        values = {each.tile: each.value for each in advice.options if not advice.plans[each.plan].opens}
        return values["y11"] - values["r1"]

    assert loss_of_a_high_tile(fed_penalty=True) > loss_of_a_high_tile() + SCALE.slip


def test_hidden_tiles_change_nothing():
    table = OfflineTable(YUZBIR, seed=1).play(turns=6)
    state = table.state
    seat = state.felt.mover
    hidden = [tile for each, rack in enumerate(state.racks) if each != seat for tile in rack] + [*state.pile]
    Random(1).shuffle(hidden)
    racks = [
        rack if each == seat else tuple(hidden.pop() for _ in rack) for each, rack in enumerate(state.racks)
    ]
    shuffled = replace(state, racks=tuple(racks), pile=tuple(hidden))

    assert shuffled != state
    assert advise(YUZBIR.view(shuffled, seat)) == advise(YUZBIR.view(state, seat))


def test_a_decision_is_judged_alike_whatever_came_after_it():
    decisions = decisions_of(OfflineTable(YUZBIR, seed=2).play())[:6]

    assert review_decisions(decisions) == [review_decisions([each])[0] for each in decisions]


@pytest.mark.parametrize(
    "options", [{}, {"partners": True, "katlamali": True, "fed_penalty": True, "threshold": 51}]
)
def test_a_whole_table_is_reviewed_turn_by_turn(options):
    table = OfflineTable(YUZBIR, seed=3, **options).play()
    felt = table.state.felt

    review = review_of(review_decisions(decisions_of(table)), SCALE)

    for seat, thrown in enumerate(felt.discards):
        own = [each for each in review.turns if each.seat == seat and each.action in ("discard", "finish")]
        assert [(each.turn, each.was_taken) for each in own] == [
            (n + 1, x.taken) for n, x in enumerate(thrown)
        ]
    last = review.turns[-1]
    assert last.played_value == felt.sheet[0].scores[last.seat].points
    assert review.hands[0].finisher == felt.sheet[0].finisher
    assert json.decode(json.encode(review), type=Review) == review


@pytest.mark.parametrize("is_fined", [False, True])
def test_putting_back_is_a_draw_unless_it_is_fined(is_fined):
    table = OfflineTable(YUZBIR, seed=1, put_back_penalty=is_fined).play(turns=1)
    turn = table.table.turn
    for step, command in enumerate([Take, PutBack, Draw]):
        table.send(turn.seat, command(turn=turn.number, step=step))
    table.play()

    first, getting = review_decisions(decisions_of(table)[:2])

    assert not first.was_taken
    assert getting.action == ("take" if is_fined else "draw")
    if is_fined:
        assert getting.mistake.reason == "poor_take"
        assert getting.played_value == pytest.approx(getting.best_value + 101)


def test_a_turn_that_timed_out_is_not_the_players_own():
    table = OfflineTable(YUZBIR, seed=1).play(turns=1)
    turn = table.table.turn
    table.send(turn.seat, Take(turn=turn.number, step=0))
    table.wait(600_000)
    table.play()

    turns = review_decisions(decisions_of(table)[:3])

    assert [(each.action, each.is_own) for each in turns] == [
        ("discard", True),
        ("draw", False),
        ("discard", False),
    ]


def test_a_hand_that_was_cut_short_is_reviewed_up_to_its_last_whole_turn():
    record = decode_record(YUZBIR, json.encode(OfflineTable(YUZBIR, seed=1).play().revealed().record()))
    draws = [n for n, commit in enumerate(record.commits) if any(x.event == Drew(0) for x in commit.events)]
    cut = replace(record, commits=record.commits[: draws[0] + 1])

    review = review_of(review_decisions(decisions_in(cut)), SCALE)

    assert (review.turns[-1].seat, review.turns[-1].action) == (3, "discard")
    assert review.hands[0].finisher is None
