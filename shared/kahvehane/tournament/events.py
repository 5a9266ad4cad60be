"""What happens in a tournament. Tags and field names are stored for good."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

Positive = Annotated[int, Meta(ge=1, le=1000)]
Side = tuple[str, ...]
"""A player, or two partners."""


class Terms(Struct, frozen=True):
    name: str
    """Empty in a new log, as every reason is. The lobby keeps the words, so that they can be erased."""
    organiser: str | None
    """None if the operator scheduled it."""
    game: str
    options: dict[str, Any]
    format: str
    starts_at: int
    """Wall time."""
    max_players: int
    listed: bool
    friendly: bool
    third_place: bool
    rounds: int | None
    club: str | None
    # What follows from the game and the site.
    seats: Positive
    side_size: Positive
    kind: str
    shards: Positive
    rules: Literal[2] | UnsetType = UNSET
    """The first rules have no number. Since 2, whoever is awarded against still plays for third place, and a
    result says if its match was cut short."""
    lives: Literal[2, 3] | UnsetType = UNSET
    group_size: Annotated[int, Meta(ge=3, le=6)] | UnsetType = UNSET

    @property
    def is_by_tables(self) -> bool:
        return self.seats > 2 * self.side_size

    @property
    def has_check_in(self) -> bool:
        return self.kind == "live"


class Standing(Struct, frozen=True):
    rank: int
    side: int
    wins: int
    tiebreaks: tuple[int, ...] = ()


class Event(Struct, frozen=True, tag_field="type", gc=False):
    pass


class Created(Event, frozen=True, tag="created"):
    tournament: str
    terms: Terms
    commitment: str
    key: str


class Entered(Event, frozen=True, tag="entered"):
    player: str
    contribution: str
    partner: str | None


class CheckInOpened(Event, frozen=True, tag="check_in_opened"):
    deadline: int
    """In play time, so that an outage leaves nobody out."""


class CheckedIn(Event, frozen=True, tag="checked_in"):
    player: str


class Withdrew(Event, frozen=True, tag="withdrew"):
    player: str


class Removed(Event, frozen=True, tag="removed"):
    """By the organiser, or by another admin of its club."""

    player: str
    reason: str
    by: str | UnsetType = UNSET
    """That other admin."""


class Started(Event, frozen=True, tag="started"):
    reason: str | None = None
    """The organiser's, if they started it early."""


class Drawn(Event, frozen=True, tag="drawn"):
    """From here on a side is named by its place in this order."""

    sides: tuple[Side, ...]


class Paired(Event, frozen=True, tag="paired"):
    """`round` counts from 1, and `place` from 0."""

    round: int
    place: int
    sides: tuple[int, ...]


class Decided(Event, frozen=True, tag="decided"):
    round: int
    place: int
    how: Literal["played", "forfeit", "bye", "awarded"]
    ranks: tuple[int | None, ...]
    """By the match's sides. None is a side that forfeited."""
    scores: tuple[int, ...] = ()
    record: str | None = None
    """The hash of its table's record, if that decided it."""
    reason: str | None = None
    """The organiser's, if they awarded it."""
    by: str | UnsetType = UNSET
    """As in `Removed`."""
    cut_short: Literal["resigned", "timeout"] | UnsetType = UNSET
    """The `scores` are then those at that moment."""


class Finished(Event, frozen=True, tag="finished"):
    ranking: tuple[Standing, ...]


class Cancelled(Event, frozen=True, tag="cancelled"):
    reason: str | None = None
    """The organiser's. Without one, too few came."""


class Revealed(Event, frozen=True, tag="revealed"):
    seed: str


TournamentEvent = (
    Created
    | Entered
    | CheckInOpened
    | CheckedIn
    | Withdrew
    | Removed
    | Started
    | Drawn
    | Paired
    | Decided
    | Finished
    | Cancelled
    | Revealed
)
OrganisersAct = Started | Removed | Decided | Cancelled


def key_of(act: OrganisersAct) -> str:
    """No two acts of a tournament have the same."""
    match act:
        case Started():
            return "started"
        case Removed(player):
            return f"removed/{player}"
        case Decided(number, place):
            return f"awarded/{number}/{place}"
        case Cancelled():
            return "cancelled"
