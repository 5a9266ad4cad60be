"""From the dice service's numbers to a deal, as docs/fairness.md gives it."""

from collections.abc import Sequence
from typing import NamedTuple

from kahvehane_okey.rules.tiles import FALSE_JOKER, FULL_SET, HAND, Tile, Tiles

SEATS = 4
PARTNERS_OPPOSITE = (0, 1, 0, 1)
PILE = len(FULL_SET) - 1 - (SEATS * HAND + 1)
SHUFFLE_BOUNDS = tuple(range(len(FULL_SET), 1, -1))


class Deal(NamedTuple):
    indicator: Tile
    racks: tuple[Tiles, ...]
    pile: Tiles


def deal(numbers: Sequence[int], starter: int, size: int = HAND) -> Deal:
    """`numbers` are one below each of `SHUFFLE_BOUNDS`. The starter gets one tile more than `size`."""
    tiles = list(FULL_SET)
    for bound, other in zip(SHUFFLE_BOUNDS, numbers, strict=True):
        tiles[bound - 1], tiles[other] = tiles[other], tiles[bound - 1]
    indicator = next(tile for tile in tiles if tile != FALSE_JOKER)
    tiles.remove(indicator)
    ends = [0, *range(size + 1, SEATS * size + 2, size)]
    from_starter = [tuple(tiles[ends[n] : ends[n + 1]]) for n in range(SEATS)]
    racks = tuple(from_starter[(seat - starter) % SEATS] for seat in range(SEATS))
    return Deal(indicator, racks, tuple(tiles[ends[-1] :]))
