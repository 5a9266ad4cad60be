"""The worth of all the wins by seven pairs that a hand could become, on the scale of `odds`."""

from kahvehane_okey.bot.odds import HELD, Odds
from kahvehane_okey.rules.solver import most_pairs
from kahvehane_okey.rules.tiles import HAND

PAIRS = HAND // 2
TOO_FEW = 2
"""With no more pairs than this, sets and runs are always the better hope."""


def by_pairs(hand: int, okeys: int, odds: Odds) -> int:
    held = most_pairs(hand, okeys)
    if held <= TOO_FEW:
        return 0
    lacking = PAIRS - held
    ways = [1] + [0] * lacking  # to find the twins of that many single tiles
    for bit, twin in odds.of_face.items():
        if hand & bit:
            for count in range(lacking, 0, -1):
                ways[count] += ways[count - 1] * twin
    # An okey can wait to see which tile stays single.
    return ways[lacking] * int(HELD ** (HAND - lacking)) << okeys
