"""What one place in a winning hand is worth, by how likely a bot is to have its tile in time.

A winning hand is worth the product of its 14 places. So each tile of distance from it costs a large factor,
and a smaller one the more unseen tiles would fill that place.
"""

from typing import NamedTuple

from kahvehane_okey.bot.network import model
from kahvehane_okey.bot.unseen import Unseen

HELD = 512
UNSEEN_COPY = 8
UNSEEN_OKEY = 4  # it can come only from the pile, since nobody discards one
_LEAST_LIKELY = 0.25


class Odds(NamedTuple):
    of_face: dict[int, int]
    """By the face's bit."""
    of_okey: int


def odds_of(unseen: Unseen) -> Odds:
    """A copy counts for more or less, as the model expects it to come sooner or later than most."""
    [arrival] = model("okey")["arrival"]
    of_face = dict.fromkeys(unseen.copies, 0)
    for bit, features in unseen.arrival_features().items():
        of_face[bit] = round(UNSEEN_COPY * unseen.copies[bit] * max(_LEAST_LIKELY, arrival(features)))
    return Odds(of_face, UNSEEN_OKEY * unseen.okeys)
