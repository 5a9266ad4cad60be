"""What a rack can hope for once one of its 15 tiles is gone, and the features that the model reads of it."""

from functools import cached_property
from math import log
from typing import NamedTuple

from kahvehane_okey.bot.distance import Distances
from kahvehane_okey.bot.group_prospects import by_groups
from kahvehane_okey.bot.neighbours import bits_of
from kahvehane_okey.bot.odds import HELD, UNSEEN_COPY, odds_of
from kahvehane_okey.bot.pair_prospects import PAIRS, by_pairs
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.bot.unseen import Unseen
from kahvehane_okey.rules.solver import BIT, most_pairs, pack
from kahvehane_okey.rules.tiles import HAND, Tile, okey_of

_FINISHED = HAND * log(HELD)
_HOPELESS = 20
"""Prospects count as no worse than a finished hand's, divided by e to this power."""


class Outlook(NamedTuple):
    by_pairs: bool
    distance: int
    helping: list[int]
    """The bits of the faces that would bring it nearer."""
    features: list[float]


class Outlooks:
    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self.unseen = Unseen(situation)
        self.odds = odds_of(self.unseen)
        self._hand, self._okeys = pack(situation.indicator, situation.tiles)
        self._bits = bits_of(situation.indicator, situation.tiles)
        grouped = by_groups(self._hand, self._okeys, self.odds)
        self._prospects = {
            tile: (grouped[bit], by_pairs(self._hand - bit, self._okeys, self.odds))
            for tile, bit in self._bits.items()
        }

    def prospects(self, tile: Tile) -> int:
        """A rough value of putting down a tile that is not an okey, which costs nothing more."""
        return sum(self._prospects[tile])

    def without(self, tile: Tile) -> Outlook:
        hand = self._hand - self._bits.get(tile, 0)
        okeys = self._okeys - (tile == okey_of(self.situation.indicator))
        grouped, paired = self._prospects.get(tile) or self._prospects_of(hand, okeys)
        distance = self._distances.of(hand, okeys)
        pairs_lacking = PAIRS - most_pairs(hand, okeys)
        singles = [bit for bit in self._bits.values() if hand & bit]
        helping = self._copies_of(distance.helping)
        features = [
            _logarithm(grouped + paired),
            _logarithm(grouped),
            _logarithm(paired),
            distance.tiles,
            distance.tiles <= 1,
            distance.tiles <= 2,
            log(1 + helping),
            log(1 + helping) * (distance.tiles <= 1),
            log(1 + helping) * (distance.tiles == 2),
            log(1 + self._copies_of(distance.widening)),
            min(pairs_lacking, 5),
            log(1 + self._copies_of(singles)) * (pairs_lacking <= 3),
            okeys,
            self.unseen.okeys,
            *self._table_features,
        ]
        if paired > grouped:
            return Outlook(True, pairs_lacking, singles, features)
        return Outlook(False, distance.tiles, distance.helping, features)

    @cached_property
    def _distances(self) -> Distances:
        return Distances(self._hand, self._okeys)

    @cached_property
    def _table_features(self) -> list[float]:
        situation = self.situation
        pile = self.unseen.pile
        return [pile, min(pile, 8), len(situation.next_took), len(situation.taken)]

    def _copies_of(self, bits: list[int]) -> float:
        """Each counts by how likely it is to come."""
        return sum(map(self.odds.of_face.__getitem__, bits)) / UNSEEN_COPY

    def _prospects_of(self, hand: int, okeys: int) -> tuple[int, int]:
        """`by_groups` values a hand less one tile, so it is given one more."""
        extra = next(bit for bit in BIT.values() if not hand & 3 * bit)
        return by_groups(hand + extra, okeys, self.odds)[extra], by_pairs(hand, okeys, self.odds)


def _logarithm(prospects: int) -> float:
    return max(log(prospects + 1) - _FINISHED, -_HOPELESS)
