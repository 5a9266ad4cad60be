"""Zor: of the few choices with the best rough prospects, it makes the one that its model likes most."""

from functools import lru_cache

from kahvehane_okey.bot.chances import after_discard, before_drawing
from kahvehane_okey.bot.neighbours import bits_of, neighbours
from kahvehane_okey.bot.outlook import Outlooks
from kahvehane_okey.bot.pair_prospects import TOO_FEW
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.rules.solver import most_pairs, pack
from kahvehane_okey.rules.tiles import Tile, okey_of

MOST_CANDIDATES = 5
WITHIN = 3
"""A discard is a candidate if the best leaves no more than so many times its prospects."""
LEAST_GAIN = 1.5
"""A tile that multiplies the prospects by less is never worth a draw."""

outlooks_of = lru_cache(maxsize=64)(
    Outlooks
)  # a turn that takes a discard asks about the same 15 tiles again


def takes(situation: Situation, offered: Tile) -> bool:
    if offered == okey_of(situation.indicator):
        return True
    if not might_take(situation, offered):
        return False
    outlooks = outlooks_of(situation._replace(tiles=(*situation.tiles, offered)))
    tiles = candidates(outlooks)
    if outlooks.prospects(tiles[0]) <= LEAST_GAIN * outlooks.prospects(offered):
        return False
    taking = max(sum(after_discard(outlooks, tile).chances) for tile in tiles)
    return taking > sum(before_drawing(outlooks, offered).chances)


def discards(situation: Situation) -> Tile:
    outlooks = outlooks_of(situation)
    tiles = candidates(outlooks)
    return max(tiles, key=lambda tile: sum(after_discard(outlooks, tile).chances)) if tiles[1:] else tiles[0]


def might_take(situation: Situation, offered: Tile) -> bool:
    hand, okeys = pack(situation.indicator, situation.tiles)
    bit, _ = pack(situation.indicator, [offered])
    helps_pairs = hand & bit and most_pairs(hand, okeys) > TOO_FEW
    return bool(helps_pairs or neighbours(bit, hand))


def candidates(outlooks: Outlooks) -> list[Tile]:
    """The best first. None is an okey."""
    situation = outlooks.situation
    tiles = sorted(bits_of(situation.indicator, situation.tiles), key=outlooks.prospects, reverse=True)
    best = outlooks.prospects(tiles[0])
    return [tile for tile in tiles[:MOST_CANDIDATES] if WITHIN * outlooks.prospects(tile) >= best]
