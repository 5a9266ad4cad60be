"""The exact best melds on a rack of 101.

The search is classic okey's (see its solver), but 12-13-1 is no run. It minimises a loss: the value of the
tiles left out, and how much less each okey stands for than it could. Cheap steps are tried first, and a
branch is cut as soon as it has lost as much as the best answer so far.
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple

from kahvehane_okey.rules.solver import BIT, ONE_OF_EACH, SHAPES, in_pairs, pack
from kahvehane_okey.rules.tiles import FALSE_JOKER, NUMBERS, Tile, Tiles, number_of, okey_of
from kahvehane_okey.rules.yuzbir.felt import RACK
from kahvehane_okey.rules.yuzbir.melds import Meld, worth

Melds = tuple[Meld, ...]
_TILES_FIRST = 1000  # more than any rack's points
_IMPOSSIBLE = 10**6
_NUMBER = {bit: number_of(face) for face, bit in BIT.items()}
MELD_SHAPES = [bits for bits, faces in SHAPES.items() if number_of(faces[0]) <= number_of(faces[-1])]
# Of the faces that okeys can stand for together.
_POINTS = {
    sum(bits): sum(_NUMBER[bit] for bit in bits)
    for okeys in range(3)
    for bits in combinations(_NUMBER, okeys)
}


class _Step(NamedTuple):
    """What becomes of a hand's lowest tile. `shape` is 0 if it is left out."""

    loss: int
    shape: int
    rest: tuple[int, int, bool]


@cache
def _shapes_from(lowest: int, okeys: int) -> list[int]:
    """Anything lower in a shape has to be an okey."""
    return [bits for bits in MELD_SHAPES if bits & lowest and (bits & lowest - 1).bit_count() <= okeys]


class _Search:
    """Finds a rack's melds of the highest value: their points, and `tile_value` for each tile."""

    def __init__(self, indicator: Tile, tiles: Tiles, tile_value: int = 0) -> None:
        self._okey = okey_of(indicator)
        self._hand, self._okeys = pack(indicator, tiles)
        self._tile_value = tile_value
        highest = max((number for bit, number in _NUMBER.items() if self._hand & 3 * bit), default=NUMBERS)
        self._most_for_an_okey = min(NUMBERS, highest + self._okeys)
        self._known: dict[tuple[int, int, bool], tuple[int, bool]] = {}

    def melds(self, keep_one: bool, limit: int = _IMPOSSIBLE) -> Melds:
        """None at all, unless they lose less than `limit`."""
        state = self._hand, self._okeys, keep_one
        least = self._loss(state, limit)
        melds = []
        while least < limit and (hand := state[0]):
            steps = (_Step(*step) for step in self._steps(*state))
            best = next(
                step for step in steps if step.loss + self._loss(step.rest, least - step.loss + 1) == least
            )
            if best.shape:
                melds.append(self._meld(best.shape, (hand | hand >> 1) & ONE_OF_EACH))
            state = best.rest
            least -= best.loss
        return tuple(melds)

    def _loss(self, state: tuple[int, int, bool], limit: int) -> int:
        """The least loss, or any number from `limit` up if it is no less than that."""
        least, is_exact = self._known.get(state, (0, False))
        if is_exact or least >= limit:
            return least
        hand, okeys, keep_one = state
        if not hand:
            return (
                _IMPOSSIBLE if keep_one and not okeys else okeys * (self._most_for_an_okey + self._tile_value)
            )
        least = limit
        for loss, _, rest in self._steps(hand, okeys, keep_one):
            if loss >= least:
                break
            least = min(least, loss + self._loss(rest, least - loss))
        self._known[state] = least, least < limit
        return least

    def _steps(self, hand: int, okeys: int, keep_one: bool) -> list[tuple[int, int, tuple[int, int, bool]]]:
        """The fields of each `_Step`, cheapest first. Plain tuples are much quicker to make."""
        present = (hand | hand >> 1) & ONE_OF_EACH
        absent = ~present
        lowest = present & -present
        steps = [(_NUMBER[lowest] + self._tile_value, 0, (hand - lowest, okeys, False))]
        for shape in _shapes_from(lowest, okeys):
            lacking = shape & absent
            spare = okeys - lacking.bit_count()
            if spare >= 0:
                loss = (okeys - spare) * self._most_for_an_okey - _POINTS[lacking]
                steps.append((loss, shape, (hand - (shape & present), spare, keep_one)))
        steps.sort()
        return steps

    def _meld(self, bits: int, present: int) -> Meld:
        faces = SHAPES[bits]
        real = [FALSE_JOKER if face == self._okey else face for face in faces]
        tiles = tuple(
            tile if present & BIT[face] else self._okey for tile, face in zip(real, faces, strict=True)
        )
        return Meld("run" if faces[0][0] == faces[1][0] else "set", tiles)


def best_melds(indicator: Tile, tiles: Tiles, keep_one: bool | None = None) -> Melds:
    """Those that are worth most. Unless told otherwise, it keeps a tile to discard from a rack of 22."""
    return _Search(indicator, tiles).melds(len(tiles) > RACK if keep_one is None else keep_one)


def finishing_melds(indicator: Tile, tiles: Tiles) -> Melds | None:
    """Melds that hold all the tiles but one, if there are any."""
    melds = _Search(indicator, tiles, _TILES_FIRST).melds(keep_one=True, limit=2 * _TILES_FIRST)
    return melds if len(tiles_in(melds)) == len(tiles) - 1 else None


def best_pairs(indicator: Tile, tiles: Tiles) -> Melds:
    return tuple(Meld("pair", pair) for pair in in_pairs(indicator, tiles))


def tiles_in(melds: Melds) -> Tiles:
    return tuple(tile for meld in melds for tile in meld.tiles)


def points_of(melds: Melds, okey: Tile) -> int:
    return sum(worth(meld, okey) for meld in melds)
