"""The features from which the model tells whether the next player would take a discard."""

from kahvehane_okey.bot.neighbours import neighbours
from kahvehane_okey.bot.odds import UNSEEN_COPY, Odds
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.rules.deal import PILE
from kahvehane_okey.rules.solver import BIT, SHAPES, pack
from kahvehane_okey.rules.tiles import Tile, Tiles

_THREES = [[BIT[face] for face in faces] for faces in SHAPES.values() if len(faces) == 3]
_PARTNERS = {
    bit: [[each for each in three if each != bit] for three in _THREES if bit in three]
    for bit in BIT.values()
}
_OF_COLOUR = {bit: sum(BIT[other] for other in BIT if other[0] == face[0]) for face, bit in BIT.items()}
_KNOWN_TO_BE_HELD = 4
"""A tile that they took counts for as many unseen copies."""


def feeding_features(situation: Situation, odds: Odds, tile: Tile) -> list[float]:
    """For a tile that is not an okey."""

    def packed(tiles: Tiles) -> int:
        return pack(situation.indicator, set(tiles))[0]

    bit = packed((tile,))
    took = packed(situation.next_took)
    discarded = packed(situation.next_discarded)
    passed = packed(situation.next_passed)
    colour = _OF_COLOUR[bit]
    in_runs = in_sets = doubted = 0
    for partners in _PARTNERS[bit]:
        one, other = (
            odds.of_face[each] // UNSEEN_COPY + _KNOWN_TO_BE_HELD * bool(each & took) for each in partners
        )
        if sum(partners) & discarded:
            doubted += one * other
        elif partners[0] & colour:
            in_runs += one * other
        else:
            in_sets += one * other
    near = [
        neighbours(bit, tiles & part)
        for tiles in (took, discarded, passed)
        for part in (3 * colour, ~(3 * colour))
    ]
    return [
        in_runs,
        in_sets,
        doubted,
        *near,
        *(bool(bit & tiles) for tiles in (took, discarded, passed, packed(situation.next_discarded[-2:]))),
        odds.of_face[bit],
        odds.of_okey,
        PILE // 2 if situation.pile is None else situation.pile,
        len(situation.next_took),
    ]
