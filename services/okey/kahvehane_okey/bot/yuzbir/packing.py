"""The best melds of a rack after any discard, and again after any draw.

That is about a thousand racks for one turn, too many to solve one by one. They are all parts of one rack
but for the drawn tile, so they share a memo. Hands are the integers of classic okey's solver.
"""

from collections import defaultdict
from typing import NamedTuple

from kahvehane_okey.rules.solver import BIT, ONE_OF_EACH, SHAPES
from kahvehane_okey.rules.tiles import number_of
from kahvehane_okey.rules.yuzbir.solver import MELD_SHAPES

NUMBER = {bit: number_of(face) for face, bit in BIT.items()}
_FACES = {shape: [BIT[face] for face in SHAPES[shape]] for shape in MELD_SHAPES}
_POINTS = {shape: sum(NUMBER[bit] for bit in bits) for shape, bits in _FACES.items()}


class Packing(NamedTuple):
    points: int
    loose: int
    """The tiles outside its melds, without okeys."""
    melds: tuple[tuple[int, int], ...]
    """Each meld's faces, and those of them that okeys stand for."""


_Fields = tuple[int, int, tuple[tuple[int, int], ...]]
"""Those of a `Packing`. Plain tuples are much quicker to make."""


def faces_in(hand: int) -> int:
    return (hand | hand >> 1) & ONE_OF_EACH


class Packer:
    """Answers for any part of the hand and okeys that it is made with."""

    def __init__(self, hand: int, okeys: int) -> None:
        self._hand = hand
        self._okeys = okeys
        self._known: list[dict[int, _Fields]] = [{0: (0, 0, ())} for _ in range(okeys + 1)]
        self._shapes: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self._usable = 0
        # By the tiles and the number of okeys that wait for a face: that face, and the meld's points.
        waiting: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
        present = faces_in(hand)
        for shape, bits in _FACES.items():
            lacking = (shape & ~present).bit_count()
            if lacking <= okeys:
                self._usable |= 3 * shape
                for bit in bits[: okeys + 1]:  # anything below a hand's lowest tile has to be an okey
                    self._shapes[bit].append((shape, _POINTS[shape]))
            if lacking <= okeys + 1:
                for bit in bits:
                    if (wild := (shape - bit & ~present).bit_count()) <= okeys:
                        waiting[shape - bit & present, wild].append((bit, _POINTS[shape]))
        self._beside = [
            (held, wild, faces, max(points for _, points in faces), self.best(hand - held, okeys - wild))
            for (held, wild), faces in waiting.items()
        ]

    def best(self, hand: int, okeys: int) -> Packing:
        usable = hand & self._usable
        points, loose, melds = self._known[okeys].get(usable) or self._search(usable, okeys)
        return Packing(points, loose + hand - usable, melds)

    def after_draws(self, hand: int, okeys: int) -> dict[int, tuple[int, int]]:
        """For each face that would add points: the points then, and the loose tiles. One tile may be gone."""
        points_now = self.best(hand, okeys).points
        gone = self._hand - hand
        absent = ~faces_in(hand)
        better: dict[int, tuple[int, int]] = {}
        for held, wild, faces, most, (points, loose, _) in self._beside:
            if points + most <= points_now and not held & absent:
                continue
            if loose & 3 * gone:
                loose -= gone
            elif gone or okeys < self._okeys:
                spare = okeys - wild - (held & absent).bit_count()
                if spare < 0:
                    continue
                points, loose, _ = self.best(hand - (held & ~absent), spare)
            for face, of_meld in faces:
                if points + of_meld > (better[face][0] if face in better else points_now):
                    better[face] = points + of_meld, loose
        return better

    def _search(self, hand: int, okeys: int) -> _Fields:
        """Callers look in the memo first, which saves most of the calls."""
        present = (hand | hand >> 1) & ONE_OF_EACH
        absent = ~present
        lowest = present & -present
        known = self._known
        most, loose, melds = known[okeys].get(hand - lowest) or self._search(hand - lowest, okeys)
        loose += lowest
        for shape, points in self._shapes[lowest]:
            spare = okeys - (shape & absent).bit_count()
            if spare >= 0:
                others = hand - (shape & present)
                rest = known[spare].get(others) or self._search(others, spare)
                if rest[0] + points > most:
                    most = rest[0] + points
                    loose = rest[1]
                    melds = ((shape, shape & absent), *rest[2])
        best = known[okeys][hand] = most, loose, melds
        return best
