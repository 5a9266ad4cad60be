"""Kolay: a beginner. It overlooks pairs, discards on offer, okeys to swap, and which tiles are playable."""

from kahvehane_okey.bot.yuzbir.moves import (
    Move,
    has_opened,
    later_moves,
    melds_of,
    opening_by_melds,
    points_of_tile,
)
from kahvehane_okey.rules.tiles import Tile, without_all
from kahvehane_okey.rules.yuzbir.events import Swapped
from kahvehane_okey.rules.yuzbir.solver import tiles_in
from kahvehane_okey.rules.yuzbir.state import Sight101


def takes(after_taking: Sight101) -> bool:
    return False


def table_move(sight: Sight101) -> Move | None:
    if not has_opened(sight):
        return opening_by_melds(sight)
    return next((move for move in later_moves(sight) if not isinstance(move, Swapped)), None)


def discard(sight: Sight101) -> Tile:
    okey = sight.felt.okey
    loose = without_all(sight.rack, tiles_in(melds_of(sight)))
    return min(loose, key=lambda tile: (tile == okey, points_of_tile(tile, okey), tile))
