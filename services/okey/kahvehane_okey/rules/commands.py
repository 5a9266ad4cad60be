"""What an okey player can ask. A turn's step 0 is getting a tile, and its step 1 is putting one down."""

from kahvehane.table.commands import Command, RoundCommand, TurnCommand
from kahvehane_okey.rules.tiles import Tile


class Draw(TurnCommand, frozen=True, tag="draw"):
    pass


class Take(TurnCommand, frozen=True, tag="take"):
    """Take what the player on the left has just discarded."""


class _SecondStep(TurnCommand, frozen=True, kw_only=True):
    step: int = 1


class Discard(_SecondStep, frozen=True, tag="discard"):
    tile: Tile


class Finish(_SecondStep, frozen=True, tag="finish"):
    """With no tile named, the one that scores most is put down."""

    tile: Tile | None = None


class Show(RoundCommand, frozen=True, tag="show"):
    """Show the indicator's twin."""


class Leave(Command, frozen=True, tag="leave"):
    """Among people, hand the seat to the computer. Against the computer, give up."""


OkeyCommand = Draw | Take | Discard | Finish | Show | Leave
