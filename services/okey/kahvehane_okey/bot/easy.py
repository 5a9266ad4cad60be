"""Kolay, a beginner: it keeps the groups that it has, but is careless with the rest of its rack."""

from random import Random

from kahvehane_okey.bot import medium
from kahvehane_okey.bot.neighbours import bits_of
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.rules.tiles import Tile, in_order

ATTENTION = 0.5
"""How often it notices a useful discard, or which of its loose tiles is the loneliest."""


def takes(situation: Situation, offered: Tile) -> bool:
    return _random_choice(situation).random() < ATTENTION and medium.takes(situation, offered)


def discards(situation: Situation) -> Tile:
    whim = _random_choice(situation)
    if whim.random() < ATTENTION:
        return medium.discards(situation)
    candidates = list(bits_of(situation.indicator, situation.tiles))
    whim.shuffle(candidates)
    return medium.first_spare(situation, candidates)


def _random_choice(situation: Situation) -> Random:
    """The same situation gets the same choice, in any process and however the rack is arranged."""
    return Random(" ".join([situation.indicator, *in_order(situation.tiles), str(len(situation.discards))]))
