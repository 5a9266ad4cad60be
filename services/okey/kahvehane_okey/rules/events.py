"""What happens at an okey table, by who may know it. Tags and field names are stored for good."""

from typing import Literal

from kahvehane.table.events import Event
from kahvehane_okey.rules.tiles import Tile, Tiles


class Cleared(Event, frozen=True, tag="cleared"):
    """The tiles are turned over for the next hand."""


class FirstChosen(Event, frozen=True, tag="first_chosen"):
    """This seat starts the first hand, and each later hand starts one seat on."""

    seat: int


class IndicatorTurned(Event, frozen=True, tag="indicator_turned"):
    """The deal is complete. `hand` counts from 0."""

    hand: int
    starter: int
    indicator: Tile


class Drew(Event, frozen=True, tag="drew"):
    seat: int


class Took(Event, frozen=True, tag="took"):
    seat: int
    tile: Tile


class Discarded(Event, frozen=True, tag="discarded"):
    seat: int
    tile: Tile
    automatic: bool
    """The player's time ran out, and the server chose."""


class Showed(Event, frozen=True, tag="showed"):
    seat: int


class Finished(Event, frozen=True, tag="finished"):
    seat: int
    tile: Tile
    groups: tuple[Tiles, ...]
    pairs: bool
    cost: int
    """What each other player loses, if a score is kept."""


class HandDrawn(Event, frozen=True, tag="hand_drawn"):
    """Nobody finished."""


class GaveUp(Event, frozen=True, tag="gave_up"):
    """The person loses to the computer."""

    seat: int
    reason: Literal["resigned", "timeout"]


PublicEvent = (
    Cleared | FirstChosen | IndicatorTurned | Drew | Took | Discarded | Showed | Finished | HandDrawn | GaveUp
)


class Dealt(Event, frozen=True, tag="dealt"):
    seat: int
    tiles: Tiles


class Received(Event, frozen=True, tag="received"):
    """Which tile the draw that follows brings."""

    seat: int
    tile: Tile


PrivateEvent = Dealt | Received


class Piled(Event, frozen=True, tag="piled"):
    """The pile, in the order that it is drawn. Nobody sees this until the table has ended."""

    tiles: Tiles


OkeyEvent = PublicEvent | PrivateEvent | Piled
