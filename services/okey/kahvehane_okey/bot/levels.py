"""The two choices of an okey turn, at each level. All levels finish as soon as they can."""

from collections.abc import Callable
from typing import NamedTuple

from kahvehane_okey.bot import easy, hard, medium
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.rules.solver import Memo, finishing_discards, left_out, most_pairs, pack
from kahvehane_okey.rules.tiles import HAND, Tile, Tiles, okey_of


class Strategy(NamedTuple):
    """Asked only about hands that cannot finish on this turn."""

    takes: Callable[[Situation, Tile], bool]
    discards: Callable[[Situation], Tile]


LEVELS = {
    "easy": Strategy(easy.takes, easy.discards),
    "medium": Strategy(medium.takes, medium.discards),
    "hard": Strategy(hard.takes, hard.discards),
}


def takes(strategy: Strategy, situation: Situation, offered: Tile) -> bool:
    """Whether a bot with 14 tiles takes the discard on offer, instead of drawing from the pile."""
    if finishes(situation.indicator, (*situation.tiles, offered)):
        return True
    return strategy.takes(situation, offered)


def discards(strategy: Strategy, situation: Situation) -> Tile:
    """Which of its 15 tiles a bot puts down: the finishing tile that scores most, or else never an okey."""
    if by_pairs := finishes(situation.indicator, situation.tiles):
        return best_finish(situation.indicator, by_pairs)
    return strategy.discards(situation)


def best_finish(indicator: Tile, by_pairs: dict[Tile, bool]) -> Tile:
    """Of the tiles that finish, the one that scores most."""
    return max(by_pairs, key=lambda tile: by_pairs[tile] + (tile == okey_of(indicator)))


def finishes(indicator: Tile, tiles: Tiles) -> dict[Tile, bool]:
    # One search rules out nearly every hand, for much less than trying each discard.
    hand, okeys = pack(indicator, tiles)
    if 2 * most_pairs(hand, okeys) < HAND and left_out(hand, okeys, Memo()) > 1:
        return {}
    return finishing_discards(indicator, tiles)
