"""What a tavla player can ask."""

from kahvehane.table.commands import Command, RoundCommand, TurnCommand
from kahvehane_tavla.rules.plays import Moves


class Play(TurnCommand, frozen=True, tag="play"):
    moves: Moves


class ResignGame(RoundCommand, frozen=True, tag="resign_game"):
    """Costs 1 point once a checker is borne off, and 2 before that."""


class OfferResignation(RoundCommand, frozen=True, tag="offer_resignation"):
    """Offer to lose the game by 1 point. `number` counts this seat's offers in this game from 1."""

    number: int


class AnswerOffer(RoundCommand, frozen=True, tag="answer_offer"):
    number: int
    accept: bool


class ResignMatch(Command, frozen=True, tag="resign_match"):
    pass


TavlaCommand = Play | ResignGame | OfferResignation | AnswerOffer | ResignMatch
