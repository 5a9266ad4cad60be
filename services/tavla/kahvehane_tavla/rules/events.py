"""What happens in a tavla match. Tags and field names are stored for good."""

from typing import Literal

from kahvehane.table.events import Event
from kahvehane_tavla.rules.plays import Dice, Moves

Win = Literal["single", "mars", "katmerli_mars", "resigned", "dropped"]
"""Only a game with the cube can be dropped."""


class GameBegan(Event, frozen=True, tag="game_began"):
    pass


class OpeningRolled(Event, frozen=True, tag="opening_rolled"):
    """One die each, seat 0's first. `roll` counts from 0 through the whole match."""

    roll: int
    dice: Dice


class Rolled(Event, frozen=True, tag="rolled"):
    roll: int
    seat: int
    dice: Dice


class Played(Event, frozen=True, tag="played"):
    """No moves means that the roll could not be played."""

    seat: int
    moves: Moves


class ResignationOffered(Event, frozen=True, tag="resignation_offered"):
    """The seat would give up this game for one point."""

    seat: int


class OfferDeclined(Event, frozen=True, tag="offer_declined"):
    seat: int


class GameWon(Event, frozen=True, tag="game_won"):
    seat: int
    points: int
    how: Win


class Forfeited(Event, frozen=True, tag="forfeited"):
    """The seat loses the whole match."""

    seat: int
    reason: Literal["resigned", "timeout"]


TavlaEvent = (
    GameBegan | OpeningRolled | Rolled | Played | ResignationOffered | OfferDeclined | GameWon | Forfeited
)
