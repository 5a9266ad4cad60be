"""What happens besides tavla's events. Tags and field names are stored for good."""

from kahvehane.table.events import Event
from kahvehane_tavla.rules.events import (
    Forfeited,
    GameBegan,
    GameWon,
    OfferDeclined,
    OpeningRolled,
    Played,
    Rolled,
)


class RollChosen(Event, frozen=True, tag="roll_chosen"):
    """The seat could have doubled, and did not."""

    seat: int


class Doubled(Event, frozen=True, tag="doubled"):
    seat: int
    value: int
    """What the cube will show if it is taken."""


class DoubleTaken(Event, frozen=True, tag="double_taken"):
    seat: int


class DoubleDropped(Event, frozen=True, tag="double_dropped"):
    seat: int


class MultipleOffered(Event, frozen=True, tag="resignation_offered"):
    """The seat would give up this game for the cube times `multiple`."""

    seat: int
    multiple: int


CubeEvent = (
    GameBegan
    | OpeningRolled
    | RollChosen
    | Doubled
    | DoubleTaken
    | DoubleDropped
    | Rolled
    | Played
    | MultipleOffered
    | OfferDeclined
    | GameWon
    | Forfeited
)
