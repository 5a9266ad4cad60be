"""Okey's hints and reviews."""

from random import Random

import pytest
from msgspec import json
from msgspec.structs import replace

from benchmarks.okey_bots import Hand
from kahvehane.records.table import decode_record
from kahvehane_okey.bot.advice import SCALE, index_of, options_in, reason_for, review_decisions
from kahvehane_okey.bot.decisions import decisions_in
from kahvehane_okey.bot.distance import Distances
from kahvehane_okey.bot.judging import ranked, review_of
from kahvehane_okey.bot.levels import LEVELS
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.rules import OKEY as OKEY_GAME
from kahvehane_okey.rules.advice import Advice, Option, Position
from kahvehane_okey.rules.events import Discarded, Drew, Finished, Took
from kahvehane_okey.rules.solver import BIT, all_grouped, pack
from tests.support.offline_table import OfflineTable

OKEY = "y13"
NEARLY = "r1 r2 r3  k5 k6 k7  b9 k9 y9  b2 b3 b4"


def judged(tiles, action, tile=None, offered=None, pile=30, **seen):
    """The option that was played, the best one, and the reason if it is flagged."""
    lists = {key: tuple(text.split()) for key, text in seen.items()}
    situation = Situation("y12", tuple(tiles.split()), pile=pile, **lists)
    options = options_in(situation, offered)
    played = options[index_of(options, action, tile)]
    advice = Advice(Position("okey", "y12", situation.tiles, pile, (), ()), options)
    return played, options[0], None if played.is_right else reason_for(advice, played)


@pytest.mark.parametrize(
    ("tiles", "action", "tile", "offered", "reason", "better"),
    [
        (f"{NEARLY} b5 r4  y1", "discard", "y1", None, "missed_finish", "finish"),
        (f"{NEARLY} b5  y1", "draw", None, "r4", "missed_finish", "take"),
        ("r1 r2 r3  k5 k6 k7  b9 k9 y9  b2 b3  y5 y6  r11", "draw", None, "b4", "missed_take", "take"),
        (f"{NEARLY} b5  y1", "take", None, "r12", "poor_take", "draw"),
        (
            f"r1 r2 r3  k5 k6 k7  b9 k9  b2 b3  y5 r11 k12 y1  {OKEY}",
            "discard",
            OKEY,
            None,
            "gave_okey",
            "discard",
        ),
        (f"{NEARLY} b5  y1 r12", "discard", "k6", None, "further_away", "discard"),
        (
            "r1 r1  k3 k3  b5 b5  y7 y7  r9 r9  k11 k11  r2 b6 y2",
            "discard",
            "k11",
            None,
            "further_away",
            "discard",
        ),
    ],
)
def test_a_plain_error_is_flagged_with_its_reason(tiles, action, tile, offered, reason, better):
    _, best, found = judged(tiles, action, tile, offered)

    assert (found, best.action) == (reason, better)


def test_it_counts_the_unseen_tiles_that_help_each_rack():
    rack = "r1 r2 r3 r4  k5 k6 k7 k8  b9 k9 y9  b5 b6  y2 r12"

    played, best, reason = judged(rack, "discard", "r12", discards="b4")

    assert (played.distance, set(played.helping), played.helping_count) == (1, {"b4", "b7", OKEY}, 5)
    assert (best.helping_count, reason) == (5, None)


def test_keeping_the_wait_that_is_used_up_is_an_error_only_for_whoever_has_seen_it_go():
    rack = "r1 r2 r3 r4  k5 k6 k7 k8  b9 k9 y9  b5 b6  y2 y3"

    assert judged(rack, "discard", "y2")[2] is None
    played, best, reason = judged(rack, "discard", "y2", discards="b4 b4 b7 b7")
    assert (reason, best.tile in ("b5", "b6"), played.helping, best.helping_count) == (
        "fewer_helpers",
        True,
        (OKEY,),
        6,
    )


def test_a_tile_beside_what_the_next_player_took_feeds_them_more():
    rack = "r1 r2 r3 r4  k5 k6 k7 k8  b9 k9 y9  b2 b3  y6 r11"

    near, _, _ = judged(
        rack, "discard", "y6", taken="y5", next_took="y5", next_discarded="r11", discards="r11"
    )
    safe, _, _ = judged(
        rack, "discard", "r11", taken="y5", next_took="y5", next_discarded="r11", discards="r11"
    )

    assert near.feeds > safe.feeds + 0.1


def test_with_the_pile_used_up_no_discard_is_an_error():
    assert judged(f"{NEARLY} b5  y1 r12", "discard", "k6", pile=0)[2] is None


def test_a_gap_is_flagged_only_if_it_is_above_the_noise_and_large_enough_to_matter():
    option = Option("discard", 0, 0, True)
    estimates = {
        "best": [0.5] * 4,
        "noisy": [0.3, 0.6, 0.35, 0.55],
        "small": [0.49] * 4,
        "clear": [0.45, 0.46] * 2,
    }

    options = ranked([(replace(option, tile=name), values) for name, values in estimates.items()], SCALE)

    assert {each.tile for each in options if not each.is_right} == {"clear"}


def test_a_rack_is_one_tile_away_exactly_when_the_solver_finds_a_finish_and_those_tiles_help():
    checked = 0
    for hand, seat in late_racks():
        tiles, okeys = pack(hand.indicator, hand.racks[seat])
        distance = Distances(tiles, okeys).of(tiles, okeys)
        possible = {bit for bit in BIT.values() if not tiles & 2 * bit}
        held = [bit for bit in BIT.values() if tiles & 3 * bit]
        finishing = {new for new in possible if any(all_grouped(tiles + new - old, okeys) for old in held)}

        assert finishing == (possible.intersection(distance.helping) if distance.tiles == 1 else set())
        checked += bool(finishing)
    assert checked > 20


def late_racks():
    for seed in range(12):
        hand = Hand(Random(seed))
        for turn in range(44):
            if turn:
                hand.draw(turn % 4, LEVELS["medium"])
            hand.discard(turn % 4, LEVELS["medium"])
            if hand.won_by(turn % 4):
                break
            if turn > 24:
                yield hand, turn % 4


def test_a_tables_review_has_every_decision_and_judges_it_by_what_its_player_saw():
    table = OfflineTable(OKEY_GAME, seed=3).play(turns=8).play_for_the_absent(everyone=True).revealed()
    record = decode_record(OKEY_GAME, json.encode(table.record()))
    decisions = decisions_in(record)

    review = review_of(review_decisions(decisions), SCALE)

    moves = [each for each in record.events() if isinstance(each, Drew | Took | Discarded | Finished)]
    assert [each.played[-1] for each in decisions] == moves
    assert [each.is_own for each in review.turns[:15]] == [True] * 15
    assert not any(each.is_own for each in review.turns[16:])
    assert sum(each.was_taken for each in review.turns) == sum(isinstance(each, Took) for each in moves)
    [hand] = review.hands
    assert hand.finisher == moves[-1].seat
    assert (
        sum(seat.mistakes for seat in hand.seats) == sum(bool(each.mistake) for each in review.turns[:15]) > 0
    )
    assert all(each.sight.seat == each.seat and len(each.sight.rack) in (14, 15) for each in decisions)
