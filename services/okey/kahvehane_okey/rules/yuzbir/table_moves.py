"""Opening, laying, laying off and swapping."""

from collections import Counter

from kahvehane.refusal import Refused
from kahvehane_okey.rules.tiles import Tile, Tiles
from kahvehane_okey.rules.yuzbir.events import Laid, LaidOff, Swapped
from kahvehane_okey.rules.yuzbir.felt import RACK, Felt101, Way, opening_of
from kahvehane_okey.rules.yuzbir.melds import End, Meld, is_valid, open_ends, place_to_swap

TILES_AT_AN_END = 2


def lay(felt: Felt101, seat: int, rack: Tiles, melds: tuple[Meld, ...]) -> Laid:
    tiles = tuple(tile for meld in melds for tile in meld.tiles)
    require_on_rack(rack, tiles)
    if not melds:
        raise Refused("not_a_meld", "lay at least one meld")
    for meld in melds:
        if not is_valid(meld, felt.okey):
            raise Refused("not_a_meld", f"[{' '.join(meld.tiles)}] is no {meld.kind}")
    ways: set[Way] = {"pairs" if meld.kind == "pair" else "melds" for meld in melds}
    if not felt.openings[seat]:
        if len(ways) > 1:
            raise Refused("mixed_opening", "an opening is either melds or pairs")
        _require_opening(felt, seat, melds, tiles)
    elif "melds" in ways and not felt.may_lay(seat, "melds"):
        raise Refused("pairs_only", "a player who opened by pairs lays no melds")
    elif "pairs" in ways and not felt.may_lay(seat, "pairs"):
        raise Refused("no_pairs_yet", "pairs can be laid once somebody has opened by pairs")
    _require_a_tile_left(rack, len(tiles))
    return Laid(seat, melds)


def lay_off(felt: Felt101, seat: int, rack: Tiles, tile: Tile, index: int, end: End | None) -> LaidOff:
    meld = _meld_to_change(felt, seat, rack, tile, index)
    fitting = [each for each in open_ends(meld, tile, felt.okey) if end in (None, each)]
    if not fitting:
        raise Refused("does_not_fit", f"{tile} does not go on [{' '.join(meld.tiles)}]")
    allowed = [each for each in fitting if has_room(felt, index, each)]
    if not allowed:
        raise Refused("end_used_up", f"each end of a run takes {TILES_AT_AN_END} tiles in a turn")
    _require_a_tile_left(rack, 1)
    return LaidOff(seat, tile, index, allowed[0])


def swap(felt: Felt101, seat: int, rack: Tiles, tile: Tile, index: int) -> Swapped:
    meld = _meld_to_change(felt, seat, rack, tile, index)
    if place_to_swap(meld, tile, felt.okey) is None:
        raise Refused("no_okey_to_swap", f"no okey in [{' '.join(meld.tiles)}] can be swapped for {tile}")
    return Swapped(seat, tile, index)


def has_room(felt: Felt101, index: int, end: End) -> bool:
    return felt.laid_off.count((index, end)) < TILES_AT_AN_END


def require_on_rack(rack: Tiles, tiles: Tiles) -> None:
    if Counter(tiles) - Counter(rack):
        raise Refused("no_such_tile", "that tile is not on your rack")


def _require_opening(felt: Felt101, seat: int, melds: tuple[Meld, ...], tiles: Tiles) -> None:
    opening = opening_of(melds, felt.okey)
    needed = felt.needed_to_open(seat, opening.by)
    if opening.by == "pairs" and opening.size < needed:
        raise Refused("too_few_pairs", f"an opening needs {needed} pairs, and this has {opening.size}")
    if opening.by == "melds" and opening.size < needed and len(tiles) < RACK:
        raise Refused("too_few_points", f"an opening needs {needed} points, and this has {opening.size}")
    if felt.taken and felt.taken not in tiles:
        raise Refused("taken_tile_unused", f"the opening must hold the taken {felt.taken}")


def _meld_to_change(felt: Felt101, seat: int, rack: Tiles, tile: Tile, index: int) -> Meld:
    require_on_rack(rack, (tile,))
    if not felt.openings[seat]:
        raise Refused("not_opened", "a player must open first")
    if not 0 <= index < len(felt.melds):
        raise Refused("does_not_fit", f"there is no meld {index}")
    return felt.melds[index]


def _require_a_tile_left(rack: Tiles, laid: int) -> None:
    if laid >= len(rack):
        raise Refused("keep_a_tile", "one tile must be left to discard")
