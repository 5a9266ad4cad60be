"""How many tiles a hand lacks for a win by sets and runs, and which tiles would bring it nearer.

For some tiles, all the ways to begin groups with them lie side by side in one integer. It has a slot for
each number of places that the groups have, and of tiles that they lack. A slot holds those tiles' faces.
"""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from kahvehane_okey.bot.group_prospects import completions, neighbours_together
from kahvehane_okey.rules.solver import BIT, ONE_OF_EACH
from kahvehane_okey.rules.tiles import FACES, HAND

FURTHEST = 8
_IS_POSSIBLE = 1 << len(FACES)
_SLOT = len(FACES) + 1
_ROW = _SLOT * (FURTHEST + 4)  # a group lacks three at most, so no slot spills into the next row
_MARKS = sum(
    1 << _ROW * places + _SLOT * lacking for places in range(HAND + 1) for lacking in range(FURTHEST + 1)
)
_KEPT = _MARKS * (2 * _IS_POSSIBLE - 1)
_FLAG_OF = {BIT[face]: 1 << n for n, face in enumerate(FACES)}


@cache
def _beginnings_with(most_lacking: int) -> dict[int, dict[int, list[tuple[int, int]]]]:
    """By a tile's bit, the beginnings that have it.

    Each comes with its sizes of group: how far that moves a slot, and the faces that it can lack.
    """
    beginnings = {}
    for tiles, groups in completions(most_lacking).items():
        faces_by_shift: defaultdict[int, int] = defaultdict(int)
        for size, lacking in groups:
            faces_by_shift[_ROW * size + _SLOT * len(lacking)] |= sum(map(_FLAG_OF.__getitem__, lacking))
        beginnings[tiles] = list(faces_by_shift.items())
    return {bit: {tiles: sizes for tiles, sizes in beginnings.items() if tiles & bit} for bit in BIT.values()}


class Distance(NamedTuple):
    tiles: int
    helping: list[int]
    """The bits of the faces that lower it."""
    widening: list[int]
    """Those of the other faces that the wins one tile further away lack."""


class Distances:
    """For the hands that are left of this one when a tile is put down. They share most of the work."""

    def __init__(self, hand: int, okeys: int) -> None:
        beginnings = _beginnings_with(most_lacking=max(2, okeys + 1))
        later = (hand | hand >> 1) & ONE_OF_EACH
        self._order = list(neighbours_together(later))
        self._beginnings = {}
        for bit in self._order:
            self._beginnings[bit] = [each for each in beginnings[bit].items() if each[0] & later == each[0]]
            later -= bit
        self._memo = {0: _IS_POSSIBLE}

    def of(self, hand: int, okeys: int) -> Distance:
        """An okey fills any place."""
        row = self._ways(hand, 0) >> _ROW * HAND
        for lacking in range(FURTHEST + 1):
            if nearest := row >> _SLOT * lacking & 2 * _IS_POSSIBLE - 1:
                further = row >> _SLOT * (lacking + 1) & ~nearest
                return Distance(max(0, lacking - okeys), _bits_in(nearest), _bits_in(further))
        return Distance(FURTHEST, [], [])

    def _ways(self, hand: int, at: int) -> int:
        if (ways := self._memo.get(hand)) is not None:
            return ways
        present = hand | hand >> 1
        while not present & (bit := self._order[at]):
            at += 1
        ways = self._ways(hand & ~(3 * bit), at)
        for tiles, sizes in self._beginnings[bit]:
            if tiles & present == tiles:
                rest = self._ways(hand - tiles, at)
                possible = rest >> len(FACES) & _MARKS
                for shift, faces in sizes:
                    ways |= (rest | possible * faces) << shift
        ways &= _KEPT
        self._memo[hand] = ways
        return ways


def _bits_in(slot: int) -> list[int]:
    return [bit for bit, flag in _FLAG_OF.items() if slot & flag]
