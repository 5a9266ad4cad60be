"""Zor: it counts tiles, chooses between melds and pairs, and gives its opponents as little as it dares."""

from msgspec.structs import replace

from kahvehane_okey.bot.yuzbir.moves import (
    Move,
    has_opened,
    melds_of,
    mover_of,
    pairs_among,
    points_of_tile,
    risks_fed_penalty,
)
from kahvehane_okey.bot.yuzbir.planning import best_plan, score_after_discard, score_now
from kahvehane_okey.bot.yuzbir.prospects import Prospects
from kahvehane_okey.rules.deal import SEATS
from kahvehane_okey.rules.felt import left_of, right_of, side_of
from kahvehane_okey.rules.tiles import Tile, without, without_all
from kahvehane_okey.rules.yuzbir.scoring import discard_penalty
from kahvehane_okey.rules.yuzbir.solver import tiles_in
from kahvehane_okey.rules.yuzbir.state import Sight101

# The weights are roughly in points, and were tuned with benchmarks/yuzbir_bots.py.
_NEAR_FINISH = 6  # an opponent with no more tiles than this may finish on any turn
_WORTH_OF_A_DRAW = 8
_WORTH_OF_WAITING = 6
_FEEDING = 0.005
_FEEDING_AT_A_PENALTY = 0.04
_BY_PAIRS_MISSING = {1: 3.0, 2: 1.25, 3: 0.3}  # the worth of each unseen twin
_PAIR_IN_TWINS = 8
_OPENING_PER_POINT = 21
_FINISHING = 900


def takes(after_taking: Sight101) -> bool:
    """It does if the tile can go on the table, and that gains more than a draw would."""
    felt = after_taking.felt
    assert felt.taken
    planned = best_plan(after_taking).end
    if planned.felt.taken:
        return False
    discarder = left_of(mover_of(after_taking))
    fed_penalty = planned.felt.fed[discarder] - felt.fed[discarder]
    with_it = score_after_discard(planned) - fed_penalty / (SEATS - 1)  # it falls on one of three others
    before = Sight101(replace(felt, taken=None), after_taking.seat, without(after_taking.rack, felt.taken))
    gain = score_now(best_plan(before).end) - with_it
    is_waiting = not (has_opened(after_taking) or _must_lay(after_taking))
    return gain > _WORTH_OF_A_DRAW + _WORTH_OF_WAITING * is_waiting


def table_move(sight: Sight101) -> Move | None:
    """It lays nothing until it must: melds on the table give the others places for their tiles."""
    plan = best_plan(sight)
    finishes = len(plan.end.rack) == 1
    return plan.first if finishes or sight.felt.taken or _must_lay(sight) else None


def discard(sight: Sight101) -> Tile:
    felt = sight.felt
    planned = best_plan(sight).end
    loose = planned.rack if has_opened(planned) else without_all(sight.rack, tiles_in(melds_of(sight)))
    prospects = Prospects(sight, loose)
    worth_of_keeping = _worth_once_open if has_opened(planned) else _worth_for_opening
    feeding = _weight_of_feeding(sight)

    def loss(tile: Tile) -> tuple[bool, bool, bool, float]:
        given_away = feeding * prospects.use_to_next_player(tile)
        worth = worth_of_keeping(tile, planned, prospects)
        return tile == felt.okey, bool(discard_penalty(felt, tile)), tile not in loose, given_away + worth

    return min(sorted(sight.rack), key=loss)


def _weight_of_feeding(sight: Sight101) -> float:
    if risks_fed_penalty(sight):
        return _FEEDING_AT_A_PENALTY
    return 0 if sight.felt.openings[right_of(mover_of(sight))] else _FEEDING


def _worth_for_opening(tile: Tile, sight: Sight101, prospects: Prospects) -> float:
    points = points_of_tile(tile, sight.felt.okey)
    missing = sight.felt.needed_to_open(mover_of(sight), "pairs") - len(pairs_among(sight, sight.rack))
    twins = _PAIR_IN_TWINS if sight.rack.count(tile) == 2 else prospects.unseen_twins(tile)
    for_melds = _OPENING_PER_POINT * points * prospects.chance_of_a_meld(tile)
    return for_melds + twins * _BY_PAIRS_MISSING.get(missing, 0) + points / 8


def _worth_once_open(tile: Tile, planned: Sight101, prospects: Prospects) -> float:
    """It costs its points, unless it finds a place in time. With few tiles left, that may finish."""
    points = points_of_tile(tile, planned.felt.okey)
    finishing: float = _FINISHING / len(planned.rack) ** 1.5
    in_a_meld = prospects.chance_of_a_meld(tile) * (3 * points + 2 * finishing)
    laid_off = 2 * prospects.chance_of_laying_off(tile, planned.felt.melds) * (points + finishing)
    turns_left = planned.felt.pile // SEATS
    return turns_left * (in_a_meld + laid_off) - points


def _must_lay(sight: Sight101) -> bool:
    """This may be its last turn, or its partner has opened and can use its melds."""
    felt = sight.felt
    seat = mover_of(sight)
    own_side = side_of(seat, felt.options.partners)
    if felt.pile < SEATS or any(felt.openings[each] for each in own_side if each != seat):
        return True
    return any(count <= _NEAR_FINISH for each, count in enumerate(felt.counts) if each not in own_side)
