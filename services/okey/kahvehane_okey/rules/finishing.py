"""Bitir: whether a rack finishes, how, and what it costs the others."""

from kahvehane.refusal import Refused
from kahvehane_okey.rules.events import Finished
from kahvehane_okey.rules.solver import finishing_discards, in_groups, in_pairs
from kahvehane_okey.rules.tiles import HAND, Tile, Tiles, okey_of, without

_RENKLI_COLOURS = "rk"


def finish(seat: int, indicator: Tile, rack: Tiles, tile: Tile | None, renkli: bool = False) -> Finished:
    ways = finishing_discards(indicator, rack)
    if not ways:
        grouped = sum(map(len, in_groups(indicator, rack)))
        paired = len(in_pairs(indicator, rack))
        if grouped > HAND:
            raise Refused(
                "hand_unfinished", "every tile lies in a group, but any that is put down breaks one"
            )
        raise Refused(
            "hand_unfinished",
            f"no {HAND} of these finish: at best {grouped} tiles lie in groups, or there are {paired} pairs",
        )

    plain_cost = 4 if renkli and indicator[0] in _RENKLI_COLOURS else 2

    def cost(down: Tile) -> int:
        return plain_cost * (2 if ways[down] else 1) * (2 if down == okey_of(indicator) else 1)

    if tile is None:
        tile = max(ways, key=cost)
    elif tile not in ways:
        raise Refused("wrong_finishing_tile", f"the hand finishes, but not by putting down {tile}")
    arrange = in_pairs if ways[tile] else in_groups
    return Finished(seat, tile, arrange(indicator, without(rack, tile)), ways[tile], cost(tile))
