"""Zor: it keeps the best prospects of a win, by groups or by pairs, and watches the next player."""

from functools import lru_cache

from kahvehane_okey.bot import medium
from kahvehane_okey.bot.group_prospects import by_groups
from kahvehane_okey.bot.neighbours import bits_of, neighbours
from kahvehane_okey.bot.odds import odds_in
from kahvehane_okey.bot.pair_prospects import TOO_FEW, by_pairs
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.rules.solver import most_pairs, pack
from kahvehane_okey.rules.tiles import Tile, okey_of

# Taking a discard gives up a draw, so it has to multiply the prospects by this much.
GAIN_IF_IT_GROUPS = 2.5
GAIN_OTHERWISE = 8

# Small, so that they only decide between discards that cost about the same.
NEAR_WHAT_NEXT_TOOK = 0.9
NEAR_WHAT_NEXT_DISCARDED = 1.03


def takes(situation: Situation, offered: Tile) -> bool:
    if offered == okey_of(situation.indicator):
        return True
    hand, okeys = pack(situation.indicator, situation.tiles)
    bit, _ = pack(situation.indicator, [offered])
    helps_pairs = hand & bit and most_pairs(hand, okeys) > TOO_FEW
    if not (helps_pairs or neighbours(bit, hand)):
        return False
    with_it = situation._replace(tiles=(*situation.tiles, offered))
    prospects = _prospects_without(with_it)
    gain = GAIN_IF_IT_GROUPS if medium.takes(situation, offered) else GAIN_OTHERWISE
    return prospects[discards(with_it)] > gain * prospects[offered]


def discards(situation: Situation) -> Tile:
    indicator = situation.indicator
    prospects = _prospects_without(situation)
    hand, _ = pack(indicator, situation.tiles)
    wanted, _ = pack(indicator, set(situation.next_took))
    unwanted, _ = pack(indicator, set(situation.next_discarded))
    bits = bits_of(indicator, situation.tiles)

    def merit(tile: Tile) -> tuple[float, int]:
        bit = bits[tile]
        safety = NEAR_WHAT_NEXT_DISCARDED ** (neighbours(bit, unwanted) + bool(bit & unwanted))
        if neighbours(bit, wanted):
            safety *= NEAR_WHAT_NEXT_TOOK
        return prospects[tile] * safety, -neighbours(bit, hand)

    return max(bits, key=merit)


@lru_cache(maxsize=64)  # a turn that takes a discard asks about the same 15 tiles again
def _prospects_without(situation: Situation) -> dict[Tile, int]:
    hand, okeys = pack(situation.indicator, situation.tiles)
    odds = odds_in(situation)
    grouped = by_groups(hand, okeys, odds)
    return {
        tile: grouped[bit] + by_pairs(hand - bit, okeys, odds)
        for tile, bit in bits_of(situation.indicator, situation.tiles).items()
    }
