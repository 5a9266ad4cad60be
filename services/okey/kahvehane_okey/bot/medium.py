"""Orta, the yardstick: it groups as many tiles as it can now, and looks no further."""

from kahvehane_okey.bot.neighbours import bits_of, neighbours
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.rules.solver import Memo, left_out, pack
from kahvehane_okey.rules.tiles import Tile


def takes(situation: Situation, offered: Tile) -> bool:
    indicator = situation.indicator
    tiles = (*situation.tiles, offered)
    memo = Memo()
    loose = left_out(*pack(indicator, situation.tiles), memo)
    hand, okeys = pack(indicator, tiles)
    # If the 15 tiles group no more than the 14 did, no 14 of them can.
    if left_out(hand, okeys, memo) > loose:
        return False
    return any(left_out(hand - bit, okeys, memo) < loose for bit in bits_of(indicator, tiles).values())


def discards(situation: Situation) -> Tile:
    hand, _ = pack(situation.indicator, situation.tiles)
    bits = bits_of(situation.indicator, situation.tiles)
    return first_spare(situation, sorted(bits, key=lambda tile: neighbours(bits[tile], hand)))


def first_spare(situation: Situation, candidates: list[Tile]) -> Tile:
    """The first of the candidates whose loss leaves most tiles grouped."""
    hand, okeys = pack(situation.indicator, situation.tiles)
    memo = Memo()
    loose = dict[Tile, int]()
    for tile in candidates:
        loose[tile] = left_out(hand - pack(situation.indicator, [tile])[0], okeys, memo)
        if loose[tile] < left_out(hand, okeys, memo):  # it was in no group, and no discard can do better
            return tile
    return min(loose, key=loose.__getitem__)
