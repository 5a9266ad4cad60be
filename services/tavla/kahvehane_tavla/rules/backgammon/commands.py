"""What a player can ask besides tavla's commands."""

from typing import Literal

from kahvehane.table.commands import RoundCommand, TurnCommand
from kahvehane_tavla.rules.commands import AnswerOffer, Play, ResignGame, ResignMatch


class RollDice(TurnCommand, frozen=True, tag="roll"):
    """Do not double."""


class Double(TurnCommand, frozen=True, tag="double"):
    pass


class TakeDouble(TurnCommand, frozen=True, tag="take"):
    pass


class DropDouble(TurnCommand, frozen=True, tag="drop"):
    pass


class OfferMultiple(RoundCommand, frozen=True, tag="offer_resignation"):
    """Offer to lose the game by the cube times `multiple`. `number` counts this seat's offers from 1."""

    number: int
    multiple: Literal[1, 2] = 1


CubeCommand = (
    Play
    | RollDice
    | Double
    | TakeDouble
    | DropDouble
    | ResignGame
    | OfferMultiple
    | AnswerOffer
    | ResignMatch
)
