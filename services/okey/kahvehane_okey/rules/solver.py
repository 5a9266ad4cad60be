"""The exact best arrangement of a hand into sets and runs, or into pairs.

A hand is one integer, with two bits for the count of each face, and a number of okeys. Its lowest tile is
either left out or lies in one of a dozen shapes. Two facts keep that search small: a run longer than five
splits into shorter ones, and a shape can always take the real tiles that are there, leaving the okeys for
whichever group wanted them.
"""

from collections.abc import Iterable
from itertools import combinations

from kahvehane_okey.rules.tiles import (
    COLOURS,
    FACES,
    FALSE_JOKER,
    NUMBERS,
    ORDER,
    Tile,
    Tiles,
    in_order,
    okey_of,
)

Groups = tuple[Tiles, ...]
Memo = dict[tuple[int, int], int]

BIT = {face: 1 << 2 * ORDER[face] for face in FACES}
ONE_OF_EACH = sum(BIT.values())


def _shapes() -> list[Tiles]:
    """Every set, and every run of three to five, in the order in which it is laid out."""
    line = [*range(1, NUMBERS + 1), 1]  # a 1 may follow 13, and then nothing may
    runs = [
        tuple(f"{colour}{number}" for number in line[start : start + length])
        for length in (3, 4, 5)
        for colour in COLOURS
        for start in range(len(line) - length + 1)
    ]
    sets = [
        tuple(f"{colour}{number}" for colour in colours)
        for size in (3, 4)
        for number in range(1, NUMBERS + 1)
        for colours in combinations(COLOURS, size)
    ]
    return runs + sets


SHAPES = {sum(BIT[face] for face in faces): faces for faces in _shapes()}
# By the number of okeys, then by a hand's lowest tile. Anything lower in a shape has to be an okey.
_SHAPES_FROM = [
    {bit: [s for s in SHAPES if s & bit and (s & bit - 1).bit_count() <= okeys] for bit in BIT.values()}
    for okeys in range(3)
]
_MORE_THAN_ANY = 99


# By indicator, what each tile adds to a hand. Okeys are counted above all the faces.
_OKEY_BIT = 1 << 2 * len(FACES)
_WORTH = {face: BIT | {okey_of(face): _OKEY_BIT, FALSE_JOKER: BIT[okey_of(face)]} for face in FACES}


def pack(indicator: Tile, tiles: Iterable[Tile]) -> tuple[int, int]:
    """The hand less its okeys as one integer, and how many okeys it has."""
    total = sum(map(_WORTH[indicator].__getitem__, tiles))
    return total & _OKEY_BIT - 1, total >> 2 * len(FACES)


def all_grouped(hand: int, okeys: int) -> bool:
    if not hand:
        return not okeys
    present = (hand | hand >> 1) & ONE_OF_EACH
    absent = ~present
    for shape in _SHAPES_FROM[okeys][present & -present]:
        lacking = (shape & absent).bit_count()
        if lacking <= okeys and all_grouped(hand - (shape & present), okeys - lacking):
            return True
    return False


def left_out(hand: int, okeys: int, memo: Memo) -> int:
    """The fewest tiles that stay outside groups. Similar hands do well to share a memo."""
    if not hand:
        return okeys
    if (fewest := memo.get((hand, okeys))) is not None:
        return fewest
    present = (hand | hand >> 1) & ONE_OF_EACH
    absent = ~present
    lowest = present & -present
    fewest = _MORE_THAN_ANY
    for shape in _SHAPES_FROM[okeys][lowest]:
        lacking = (shape & absent).bit_count()
        if lacking <= okeys and (found := left_out(hand - (shape & present), okeys - lacking, memo)) < fewest:
            fewest = found
            if not fewest:
                break
    if fewest > 1:
        fewest = min(fewest, 1 + left_out(hand - lowest, okeys, memo))
    memo[hand, okeys] = fewest
    return fewest


def wins_by_groups(indicator: Tile, tiles: Tiles) -> bool:
    return all_grouped(*pack(indicator, tiles))


def wins_by_pairs(indicator: Tile, tiles: Tiles) -> bool:
    return 2 * most_pairs(*pack(indicator, tiles)) == len(tiles)


def most_pairs(hand: int, okeys: int) -> int:
    singles = (hand & ONE_OF_EACH).bit_count()
    doubles = (hand >> 1 & ONE_OF_EACH).bit_count()
    return doubles + min(okeys, (singles + okeys) // 2)


def finishing_discards(indicator: Tile, tiles: Tiles) -> dict[Tile, bool]:
    """Each of these 15 tiles that finishes when put down, and whether the rest are then pairs."""
    hand, okeys = pack(indicator, tiles)
    found = {}
    for tile in in_order(set(tiles)):
        one, wild = pack(indicator, [tile])
        pairs = 2 * most_pairs(hand - one, okeys - wild) == len(tiles) - 1
        if pairs or all_grouped(hand - one, okeys - wild):
            found[tile] = pairs
    return found


def in_groups(indicator: Tile, tiles: Tiles) -> Groups:
    """Sets and runs that hold as many of the tiles as can be, each okey in the place that it stands for."""
    okey = okey_of(indicator)
    memo = Memo()
    hand, okeys = pack(indicator, tiles)
    fewest = left_out(hand, okeys, memo)
    groups = []
    while hand:
        present = (hand | hand >> 1) & ONE_OF_EACH
        lowest = present & -present
        for shape in _SHAPES_FROM[okeys][lowest]:
            rest = hand - (shape & present)
            spare = okeys - (shape & ~present).bit_count()
            if spare >= 0 and left_out(rest, spare, memo) == fewest:
                groups.append(
                    tuple(_named(face, okey) if present & BIT[face] else okey for face in SHAPES[shape])
                )
                hand = rest
                okeys = spare
                break
        else:
            hand = hand - lowest
            fewest = fewest - 1
    return tuple(groups)


def in_pairs(indicator: Tile, tiles: Tiles) -> Groups:
    okey = okey_of(indicator)
    plain = in_order({tile for tile in tiles if tile != okey})
    pairs = [(tile, tile) for tile in plain if tiles.count(tile) == 2]
    singles = [tile for tile in plain if tiles.count(tile) == 1]
    okeys = tiles.count(okey)
    if okeys == 2 and not singles:
        return (*pairs, (okey, okey))
    return (*pairs, *((tile, okey) for tile in singles[:okeys]))


def _named(face: Tile, okey: Tile) -> Tile:
    return FALSE_JOKER if face == okey else face
