"""The best end to a turn that zor can find. It tries each first move, and plays the rest out in two ways."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from kahvehane_okey.bot.yuzbir.moves import (
    Move,
    Policy,
    first_later_move,
    has_opened,
    later_moves,
    melds_among,
    mover_of,
    opening_by_melds,
    opening_by_pairs,
    opening_with,
    played_out,
    points_of_tile,
)
from kahvehane_okey.rules.tiles import without
from kahvehane_okey.rules.yuzbir.events import Laid
from kahvehane_okey.rules.yuzbir.melds import is_playable
from kahvehane_okey.rules.yuzbir.scoring import FINISHED, PENALTY, UNOPENED, doublings_of, rack_sum
from kahvehane_okey.rules.yuzbir.state import Sight101, follow


class Plan(NamedTuple):
    first: Move | None
    end: Sight101
    """The table before the discard."""


@lru_cache(64)
def best_plan(sight: Sight101) -> Plan:
    return next(iter(ranked_plans(sight)), Plan(None, sight))


def ranked_plans(sight: Sight101) -> list[Plan]:
    """Those that lay something, the best first."""
    policies: list[Policy] = [first_later_move, partial(first_later_move, spares_okey=True)]
    plans = [
        Plan(move, played_out(follow(sight, move), policy))
        for move in dict.fromkeys(_first_moves(sight))
        for policy in policies
    ]
    return sorted(plans, key=lambda plan: score_after_discard(plan.end))


def score_after_discard(sight: Sight101) -> int:
    """What the seat would score if the hand ended with its best discard."""
    felt = sight.felt
    if felt.taken:
        return UNOPENED + 1 + PENALTY * felt.options.put_back_penalty
    if len(sight.rack) == 1:
        return FINISHED << len(doublings_of(felt, mover_of(sight), sight.rack[0]))
    highest = max(sight.rack, key=lambda tile: (tile != felt.okey, points_of_tile(tile, felt.okey)))
    return score_now(Sight101(felt, sight.seat, without(sight.rack, highest)))


def score_now(sight: Sight101) -> int:
    felt = sight.felt
    opening = felt.openings[mover_of(sight)]
    if not opening:
        return UNOPENED
    left = rack_sum(sight.rack, felt.okey)
    return left * (2 if opening.by == "pairs" else 1) + PENALTY * sight.rack.count(felt.okey)


def _first_moves(sight: Sight101) -> Iterator[Move]:
    """Besides the usual ones: melds that leave an okey to finish on, or tiles to lay off."""
    felt = sight.felt
    seat = mover_of(sight)
    unplayable = tuple(
        tile for tile in sight.rack if tile == felt.okey or not is_playable(felt.melds, tile, felt.okey)
    )
    racks = [sight.rack, unplayable]
    racks += [without(rack, felt.okey) for rack in racks if felt.okey in rack]
    choices = [melds_among(sight, rack) for rack in racks]
    if not has_opened(sight):
        openings = [opening_by_melds(sight), opening_by_pairs(sight)]
        yield from filter(None, [*openings, *(opening_with(sight, melds) for melds in choices)])
        return
    yield from later_moves(sight)
    if felt.may_lay(seat, "melds"):
        yield from (Laid(seat, melds) for melds in choices if melds)
