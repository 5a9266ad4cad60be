"""What one place in a winning hand is worth, by how likely a bot is to have its tile in time.

A winning hand is worth the product of its 14 places. So each tile of distance from it costs a large factor,
and a smaller one the more unseen tiles would fill that place.
"""

from collections import Counter
from typing import NamedTuple

from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.rules.solver import BIT
from kahvehane_okey.rules.tiles import FACES, FALSE_JOKER, okey_of

HELD = 128
UNSEEN_COPY = 2
UNSEEN_OKEY = 1  # it can come only from the pile, since nobody discards one


class Odds(NamedTuple):
    of_face: dict[int, int]
    """By the face's bit."""
    of_okey: int


def odds_in(situation: Situation) -> Odds:
    okey = okey_of(situation.indicator)
    seen = Counter((situation.indicator, *situation.tiles, *situation.discards, *situation.taken))

    def unseen(tile: str) -> int:
        return max(0, 2 - seen[tile])

    of_face = {BIT[face]: UNSEEN_COPY * unseen(FALSE_JOKER if face == okey else face) for face in FACES}
    return Odds(of_face, UNSEEN_OKEY * unseen(okey))
