"""The 106 tiles. A tile is its name: a colour's letter and a number, or `f` for a false joker."""

from collections.abc import Iterable
from functools import reduce

Tile = str
Tiles = tuple[Tile, ...]

COLOURS = "rkby"  # red, black, blue, yellow
NUMBERS = 13
FALSE_JOKER = "f"
HAND = 14

FACES: Tiles = tuple(f"{colour}{number}" for colour in COLOURS for number in range(1, NUMBERS + 1))
ORDER = {tile: place for place, tile in enumerate((*FACES, FALSE_JOKER))}
FULL_SET: Tiles = tuple(tile for tile in ORDER for _ in range(2))


def okey_of(indicator: Tile) -> Tile:
    """The wild tile: the next in the indicator's colour. A false joker has this face, and is not wild."""
    return f"{indicator[0]}{int(indicator[1:]) % NUMBERS + 1}"


def face_of(tile: Tile, okey: Tile) -> Tile:
    """The colour and number that it counts as, unless it is wild."""
    return okey if tile == FALSE_JOKER else tile


def number_of(face: Tile) -> int:
    return int(face[1:])


def in_order(tiles: Iterable[Tile]) -> list[Tile]:
    return sorted(tiles, key=ORDER.__getitem__)


def without(tiles: Tiles, tile: Tile) -> Tiles:
    at = tiles.index(tile)
    return tiles[:at] + tiles[at + 1 :]


def without_all(tiles: Tiles, others: Iterable[Tile]) -> Tiles:
    return reduce(without, others, tiles)
