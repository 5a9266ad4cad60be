"""The chance of winning the hand after each choice, by each network of the model."""

from math import exp
from typing import NamedTuple

from kahvehane_okey.bot.feeding import feeding_features
from kahvehane_okey.bot.network import model
from kahvehane_okey.bot.outlook import Outlook, Outlooks
from kahvehane_okey.rules.tiles import Tile, okey_of

# The last two features say what comes next.
ABOUT_TO_DRAW = [1.0, 0.0]
DISCARD_TAKEN = [0.0, 1.0]
DISCARD_LEFT = [0.0, 0.0]


class Estimate(NamedTuple):
    outlook: Outlook
    chances: list[float]
    feeds: float = 0
    """The chance that the next player takes the discard."""


def after_discard(outlooks: Outlooks, tile: Tile) -> Estimate:
    situation = outlooks.situation
    outlook = outlooks.without(tile)
    if tile == okey_of(situation.indicator):
        feeds = 1.0
    else:
        [network] = model("okey")["feeding"]
        feeds = _chance(network(feeding_features(situation, outlooks.unseen, tile)))
    taken = _chances(outlook.features + DISCARD_TAKEN)
    left = _chances(outlook.features + DISCARD_LEFT)
    return Estimate(
        outlook, [feeds * one + (1 - feeds) * other for one, other in zip(taken, left, strict=True)], feeds
    )


def before_drawing(outlooks: Outlooks, offered: Tile) -> Estimate:
    """`outlooks` is of the rack with the tile on offer."""
    outlook = outlooks.without(offered)
    return Estimate(outlook, _chances(outlook.features + ABOUT_TO_DRAW))


def _chances(features: list[float]) -> list[float]:
    return [_chance(network(features)) for network in model("okey")["winning"]]


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))
