"""The rules of Turkish tavla. Pure: no I/O, clock or randomness."""

from kahvehane_tavla.rules.board import Board, Move
from kahvehane_tavla.rules.commands import AnswerOffer, OfferResignation, Play, ResignGame, ResignMatch
from kahvehane_tavla.rules.game import TAVLA
from kahvehane_tavla.rules.match import Match
from kahvehane_tavla.rules.plays import plays

__all__ = [
    "TAVLA",
    "AnswerOffer",
    "Board",
    "Match",
    "Move",
    "OfferResignation",
    "Play",
    "ResignGame",
    "ResignMatch",
    "plays",
]
