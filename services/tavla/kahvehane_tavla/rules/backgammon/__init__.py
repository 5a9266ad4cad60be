"""The rules of modern tavla, which adds the doubling cube to tavla's. Pure, as those are."""

from kahvehane_tavla.rules.backgammon.commands import Double, DropDouble, OfferMultiple, RollDice, TakeDouble
from kahvehane_tavla.rules.backgammon.game import BACKGAMMON
from kahvehane_tavla.rules.backgammon.match import CubeMatch

__all__ = ["BACKGAMMON", "CubeMatch", "Double", "DropDouble", "OfferMultiple", "RollDice", "TakeDouble"]
