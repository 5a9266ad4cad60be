"""Orta: it opens as soon as it can, lays all that it can on each turn, and avoids penalties."""

from kahvehane_okey.bot.yuzbir.moves import (
    Move,
    first_later_move,
    has_opened,
    melds_of,
    opening_by_melds,
    opening_by_pairs,
    points_of_tile,
    risks_fed_penalty,
)
from kahvehane_okey.rules.tiles import Tile, without_all
from kahvehane_okey.rules.yuzbir.scoring import discard_penalty
from kahvehane_okey.rules.yuzbir.solver import tiles_in
from kahvehane_okey.rules.yuzbir.state import Sight101


def takes(after_taking: Sight101) -> bool:
    """Only to open with it."""
    return not has_opened(after_taking) and table_move(after_taking) is not None


def table_move(sight: Sight101) -> Move | None:
    if has_opened(sight):
        return first_later_move(sight)
    return opening_by_melds(sight) or opening_by_pairs(sight)


def discard(sight: Sight101) -> Tile:
    """Outside its melds: the highest tile once it has opened and fears no fed penalty, or else the lowest."""
    felt = sight.felt
    loose = without_all(sight.rack, tiles_in(melds_of(sight)))
    sign = -1 if has_opened(sight) and not risks_fed_penalty(sight) else 1

    def order(tile: Tile) -> tuple[bool, bool, int, Tile]:
        return (
            bool(discard_penalty(felt, tile)),
            tile not in loose,
            sign * points_of_tile(tile, felt.okey),
            tile,
        )

    return min(sight.rack, key=order)
