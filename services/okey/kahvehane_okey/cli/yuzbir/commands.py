"""Commands for analysts."""

import sys
from typing import Any, ClassVar

import click

from kahvehane.plugins.json_lines import answer_lines
from kahvehane_okey.cli.analysis import Hand
from kahvehane_okey.rules.tiles import okey_of
from kahvehane_okey.rules.yuzbir.felt import RACK
from kahvehane_okey.rules.yuzbir.solver import best_melds, best_pairs, finishing_melds, points_of


class Rack(Hand, frozen=True):
    size: ClassVar[int] = RACK


def check_rack(rack: Rack) -> dict[str, Any]:
    indicator = rack.indicator
    tiles = rack.tiles
    return {
        "max_points": points_of(best_melds(indicator, tiles), okey_of(indicator)),
        "max_pairs": len(best_pairs(indicator, tiles)),
        "can_finish": None if len(tiles) == RACK else finishing_melds(indicator, tiles) is not None,
    }


@click.group()
def yuzbir() -> None:
    """Tools for analysts of 101 Okey. They need no server.

    A tile is r (red), k (black), b (blue) or y (yellow) with a number from 1 to 13, or f for a false joker.
    """


@yuzbir.command()
def check() -> None:
    """Say what a rack is worth at best, and whether it finishes.

    Reads JSON Lines with "id", "indicator" and 21 or 22 "tiles" from standard input. Writes "id",
    "max_points", "max_pairs" and "can_finish" (null for 21 tiles) for each.
    """
    sys.exit(answer_lines(Rack, check_rack))
