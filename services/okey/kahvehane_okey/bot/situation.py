"""All that an okey bot knows when it chooses."""

from typing import NamedTuple

from kahvehane_okey.rules.tiles import Tile, Tiles


class Situation(NamedTuple):
    indicator: Tile
    tiles: Tiles
    """14 before drawing, 15 before discarding."""
    discards: Tiles = ()
    """Those lying face up in any of the four piles, without the one on offer."""
    taken: Tiles = ()
    """Discards that other players took, and have not put down again."""
    next_took: Tiles = ()
    """Those of `taken` that the next player has."""
    next_discarded: Tiles = ()
    pile: int | None = None
    """How many tiles are left to draw, if that is known."""
    next_passed: Tiles = ()
    """The bot's own discards that the next player did not take."""
    left_discarded: Tiles = ()
    """Those of `discards` that came from the player on the left."""
