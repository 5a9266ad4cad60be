"""Which tiles could lie in one set or run. Tiles here are packed, as the solver packs them."""

from kahvehane_okey.rules.solver import BIT, SHAPES, pack
from kahvehane_okey.rules.tiles import Tile, Tiles, in_order, okey_of

_THREES = [shape for shape in SHAPES if shape.bit_count() == 3]
NEAR = {
    bit: sum(other for other in BIT.values() if other != bit and any(t & other for t in threes))
    for bit in BIT.values()
    for threes in [[three for three in _THREES if three & bit]]
}
PARTNERS = {
    bit: [[BIT[face] for face in SHAPES[three] if BIT[face] != bit] for three in _THREES if three & bit]
    for bit in BIT.values()
}
"""The two other tiles of each group of three."""
OF_COLOUR = {bit: sum(BIT[other] for other in BIT if other[0] == face[0]) for face, bit in BIT.items()}


def faces_in(indicator: Tile, tiles: Tiles) -> int:
    """One bit for each, however many copies there are."""
    return pack(indicator, set(tiles))[0]


def near_in_runs_and_sets(bit: int, faces: int) -> tuple[int, int]:
    near = faces & NEAR[bit]
    return (near & OF_COLOUR[bit]).bit_count(), (near & ~OF_COLOUR[bit]).bit_count()


def bits_of(indicator: Tile, tiles: Tiles) -> dict[Tile, int]:
    """Each different tile that is not an okey, in order, with its bit."""
    return {tile: pack(indicator, [tile])[0] for tile in in_order(set(tiles) - {okey_of(indicator)})}


def neighbours(bit: int, hand: int) -> int:
    """How many tiles of the hand make two thirds of a group with this one. Its twin does not."""
    return (hand & NEAR[bit]).bit_count() + 2 * (hand >> 1 & NEAR[bit]).bit_count()
