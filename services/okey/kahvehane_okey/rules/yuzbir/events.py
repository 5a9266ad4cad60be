"""What happens at a table of 101, besides the deal and the draws, which are classic okey's events."""

from typing import Literal

from msgspec import Struct

from kahvehane.table.events import Event
from kahvehane_okey.rules.events import (
    Cleared,
    Drew,
    FirstChosen,
    GaveUp,
    IndicatorTurned,
    Piled,
    PrivateEvent,
    Took,
)
from kahvehane_okey.rules.tiles import Tile, Tiles
from kahvehane_okey.rules.yuzbir.melds import End, Meld

Penalty = Literal["okey_discarded", "playable_discarded", "okey_kept", "put_back"]
Doubling = Literal["okey", "pairs", "elden"]
Basis = Literal["finished", "unopened", "melds", "pairs", "partner_finished"]


class TileReturned(Event, frozen=True, omit_defaults=True, tag="tile_returned"):
    seat: int
    tile: Tile
    penalty: Penalty | None = None


class Laid(Event, frozen=True, tag="laid"):
    seat: int
    melds: tuple[Meld, ...]


class LaidOff(Event, frozen=True, tag="laid_off"):
    seat: int
    tile: Tile
    meld: int
    end: End


class Swapped(Event, frozen=True, tag="swapped"):
    seat: int
    tile: Tile
    meld: int


class TileDiscarded(Event, frozen=True, tag="discarded"):
    seat: int
    tile: Tile
    automatic: bool
    penalty: Penalty | None


class Score(Struct, frozen=True, gc=False, omit_defaults=True):
    """One player's line for one hand."""

    points: int
    """With the doublings and penalties."""
    basis: Basis
    penalties: tuple[Penalty, ...]
    fed: int = 0
    """The penalty, in points, for a discard with which the next player opened."""


class HandScored(Event, frozen=True, tag="hand_scored"):
    finisher: int | None
    doublings: tuple[Doubling, ...]
    scores: tuple[Score, ...]


class RacksShown(Event, frozen=True, tag="racks_shown"):
    """The hand is over, and those who have opened show what they have left. Other racks are empty here."""

    racks: tuple[Tiles, ...]


class HandVoided(Event, frozen=True, tag="hand_voided"):
    """All four opened by pairs."""


PublicEvent = (
    Cleared
    | FirstChosen
    | IndicatorTurned
    | Drew
    | Took
    | TileReturned
    | Laid
    | LaidOff
    | Swapped
    | TileDiscarded
    | RacksShown
    | HandScored
    | HandVoided
    | GaveUp
)
YuzbirEvent = PublicEvent | PrivateEvent | Piled
