"""The table moves that are worth considering, and what a seat would see after one."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from kahvehane.refusal import Refused
from kahvehane_okey.rules.felt import right_of
from kahvehane_okey.rules.tiles import Tile, Tiles, face_of, number_of, without
from kahvehane_okey.rules.yuzbir.events import Laid, LaidOff, Swapped
from kahvehane_okey.rules.yuzbir.melds import open_ends, place_to_swap
from kahvehane_okey.rules.yuzbir.solver import Melds, best_melds, best_pairs, finishing_melds, tiles_in
from kahvehane_okey.rules.yuzbir.state import Sight101, follow
from kahvehane_okey.rules.yuzbir.table_moves import has_room, lay

Move = Laid | LaidOff | Swapped
Policy = Callable[[Sight101], Move | None]
_NEARLY_ALL = 17  # with fewer tiles in its best melds, a rack is not searched for a finish
_best_melds = lru_cache(256)(best_melds)


def mover_of(sight: Sight101) -> int:
    assert sight.seat is not None
    return sight.seat


def has_opened(sight: Sight101) -> bool:
    return sight.felt.openings[mover_of(sight)] is not None


def risks_fed_penalty(sight: Sight101) -> bool:
    """Whether the next player could open with this turn's discard, and so cost the seat a penalty."""
    felt = sight.felt
    return felt.options.fed_penalty and felt.pile > 0 and not felt.openings[right_of(mover_of(sight))]


def melds_of(sight: Sight101) -> Melds:
    return melds_among(sight, sight.rack)


def melds_among(sight: Sight101, tiles: Tiles) -> Melds:
    """The best in this part of the rack that leave a tile to discard."""
    assert sight.felt.indicator
    return _best_melds(sight.felt.indicator, tuple(sorted(tiles)), keep_one=len(tiles) == len(sight.rack))


def pairs_among(sight: Sight101, tiles: Tiles) -> Melds:
    assert sight.felt.indicator
    return best_pairs(sight.felt.indicator, tiles)[: (len(sight.rack) - 1) // 2]


def opening_by_melds(sight: Sight101) -> Laid | None:
    assert sight.felt.indicator
    melds = melds_of(sight)
    if len(tiles_in(melds)) >= _NEARLY_ALL:
        melds = finishing_melds(sight.felt.indicator, sight.rack) or melds
    return opening_with(sight, melds)


def opening_by_pairs(sight: Sight101) -> Laid | None:
    return opening_with(sight, pairs_among(sight, sight.rack))


def opening_with(sight: Sight101, melds: Melds) -> Laid | None:
    """None if the rules would refuse it."""
    try:
        return lay(sight.felt, mover_of(sight), sight.rack, melds)
    except Refused:
        return None


def later_moves(sight: Sight101, spares_okey: bool = False) -> Iterator[Move]:
    """For a seat that has opened, in the order that is usually best."""
    felt = sight.felt
    seat = mover_of(sight)
    usable = without(sight.rack, felt.okey) if spares_okey and felt.okey in sight.rack else sight.rack
    plain = sorted(set(sight.rack) - {felt.okey}, key=lambda tile: (-points_of_tile(tile, felt.okey), tile))
    for tile in plain:
        for index, meld in enumerate(felt.melds):
            if place_to_swap(meld, tile, felt.okey) is not None:
                yield Swapped(seat, tile, index)
    if len(sight.rack) == 1:
        return
    if felt.may_lay(seat, "melds") and (melds := melds_among(sight, usable)):
        yield Laid(seat, melds)
    for tile in plain:
        yield from _lay_offs(sight, tile)
    if felt.may_lay(seat, "pairs") and (pairs := pairs_among(sight, usable)):
        yield Laid(seat, pairs)
    if felt.okey in usable:
        yield from _lay_offs(sight, felt.okey)


def tiles_of(move: Move) -> Tiles:
    return tiles_in(move.melds) if isinstance(move, Laid) else (move.tile,)


def first_later_move(sight: Sight101, spares_okey: bool = False) -> Move | None:
    """One that uses the taken tile, if there is such a tile and such a move."""
    moves = later_moves(sight, spares_okey)
    if not sight.felt.taken:
        return next(moves, None)
    return min(moves, key=lambda move: sight.felt.taken not in tiles_of(move), default=None)


def played_out(sight: Sight101, policy: Policy) -> Sight101:
    while not sight.felt.result and (move := policy(sight)):
        sight = follow(sight, move)
    return sight


def points_of_tile(tile: Tile, okey: Tile) -> int:
    return number_of(face_of(tile, okey))


def _lay_offs(sight: Sight101, tile: Tile) -> Iterator[LaidOff]:
    felt = sight.felt
    for index, meld in enumerate(felt.melds):
        for end in open_ends(meld, tile, felt.okey):
            if has_room(felt, index, end):
                yield LaidOff(mover_of(sight), tile, index, end)
