"""The worth of all the wins by sets and runs that a hand could become, on the scale of `odds`.

The nearest wins count most, and a tile that fits two plans counts in both, which is what makes it flexible.

Plans are counted a group at a time, as polynomials whose nth coefficient is the worth of the ways to fill n
places. The coefficients lie side by side in one integer, so one multiplication joins two polynomials.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from kahvehane_okey.bot.neighbours import NEAR
from kahvehane_okey.bot.odds import HELD, Odds
from kahvehane_okey.rules.solver import BIT, ONE_OF_EACH, SHAPES
from kahvehane_okey.rules.tiles import HAND

Polynomial = int
Rest = tuple[int, int]
"""The packed tiles and the okeys that a plan has yet to decide on."""

_WIDTH = HAND * HELD.bit_length() + 8  # 22 bits more than the worth of a finished hand
_UP_TO_A_HAND = (1 << _WIDTH * (HAND + 1)) - 1
_SMALLEST_GROUP = 3
_MOST_LACKING = 2


def completions(most_lacking: int) -> dict[int, list[tuple[int, tuple[int, ...]]]]:
    """For each beginning of a group: the size of each group that it could become, and the tiles lacking."""
    found = defaultdict(list)
    for shape, faces in SHAPES.items():
        for count in range(min(most_lacking, len(faces) - 1) + 1):
            for lacking in combinations([BIT[face] for face in faces], count):
                found[shape - sum(lacking)].append((len(faces), lacking))
    return dict(found)


_COMPLETIONS = completions(_MOST_LACKING)
_BEGINNINGS_WITH = {bit: [tiles for tiles in _COMPLETIONS if tiles & bit] for bit in BIT.values()}


class _Beginning(NamedTuple):
    tiles: int
    okeys: int
    worth: Polynomial
    """Less the three places that every group has, which keeps the products short."""


class _Choice(NamedTuple):
    """The next tile either begins one of some groups, or is left out."""

    rest: Rest
    bit: int
    groups: list[tuple[Polynomial, Rest]]
    left_out: Rest


def by_groups(hand: int, okeys: int, odds: Odds) -> dict[int, int]:
    """For the bit of each of 15 tiles, the worth of the plans that do without it."""
    plans = _Plans(hand, okeys, odds)
    plans.ways_on((hand, okeys), 0)
    # Joining the ways up to each choice with the ways on from it values every discard in one pass.
    ways_to = defaultdict(Polynomial, {(hand, okeys): 1})
    without = dict.fromkeys(plans.order, 0)
    for rest, bit, groups, left_out in reversed(plans.choices):
        ways = ways_to[rest]
        ways_to[left_out] += ways
        without[bit] += ways * plans.memo[left_out]
        ways = ways << _SMALLEST_GROUP * _WIDTH & _UP_TO_A_HAND
        for worth, after in groups:
            ways_to[after] += ways * worth
    return {bit: (ways & _UP_TO_A_HAND) >> HAND * _WIDTH for bit, ways in without.items()}


class _Plans:
    def __init__(self, hand: int, okeys: int, odds: Odds) -> None:
        later = (hand | hand >> 1) & ONE_OF_EACH
        self.order = list(neighbours_together(later))
        self.beginnings: dict[int, list[_Beginning]] = {}
        for bit in self.order:
            self.beginnings[bit] = [
                _Beginning(tiles, used, worth)
                for tiles in _BEGINNINGS_WITH[bit]
                if tiles & later == tiles
                for used, worth in enumerate(_worths(tiles, odds)[: okeys + 1])
                if worth
            ]
            later -= bit
        self.memo: dict[Rest, Polynomial] = {(0, spare): 1 for spare in range(okeys + 1)}
        self.choices: list[_Choice] = []
        """Each comes after all those that it leads to."""

    def ways_on(self, rest: Rest, at: int) -> Polynomial:
        if (ways := self.memo.get(rest)) is not None:
            return ways
        hand, okeys = rest
        present = hand | hand >> 1
        while not present & (bit := self.order[at]):
            at += 1
        ways = 0
        groups = []
        for tiles, used, worth in self.beginnings[bit]:
            if tiles & present == tiles and used <= okeys:
                after = (hand - tiles, okeys - used)
                ways += worth * self.ways_on(after, at)
                groups.append((worth, after))
        # Both copies go at once, or a plan that uses one of them would count twice.
        left_out = (hand & ~(3 * bit), okeys)
        ways = (ways << _SMALLEST_GROUP * _WIDTH & _UP_TO_A_HAND) + self.ways_on(left_out, at)
        self.memo[rest] = ways
        self.choices.append(_Choice(rest, bit, groups, left_out))
        return ways


def _worths(tiles: int, odds: Odds) -> list[Polynomial]:
    """The groups that these tiles begin, with no okey from the rack, with one and with two."""
    worths = [0, 0, 0]
    counted = set()
    for size, lacking in _COMPLETIONS[tiles]:
        held = HELD ** (size - len(lacking)) << (size - _SMALLEST_GROUP) * _WIDTH
        first = size not in counted  # okeys complete a group once, at whichever end they lie
        counted.add(size)
        if not lacking:
            worths[0] += held
        elif len(lacking) == 1:
            worths[0] += held * (odds.of_face[lacking[0]] + first * odds.of_okey)
            worths[1] += held * first * HELD
        else:
            one = odds.of_face[lacking[0]]
            other = odds.of_face[lacking[1]]
            worths[0] += held * one * other
            worths[1] += held * HELD * ((one + other) // 2)
            worths[2] += held * first * HELD * HELD
    return worths


def neighbours_together(present: int) -> Iterator[int]:
    """An order that leaves few groups open at once, so that the memo stays small."""
    waiting = [bit for bit in BIT.values() if bit & present]
    reached = 0
    while waiting:
        _, _, bit = min((not b & reached, (NEAR[b] & present & ~reached).bit_count(), b) for b in waiting)
        yield bit
        waiting.remove(bit)
        present -= bit
        reached |= NEAR[bit]
