"""What happens in a tournament. Tags and field names are stored for good."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from kahvehane.table.game import Scoring

Positive = Annotated[int, Meta(ge=1, le=1000)]
Side = tuple[str, ...]
"""A player, or two partners."""
NAMED = "named-"
"""Begins the id of a player whom an organiser has entered by name alone."""


def is_named(player: str) -> bool:
    return player.startswith(NAMED)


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
    scoring: Scoring | UnsetType = UNSET
    """Under the first rules there is none, and so no match on a real board."""
    on_boards: Literal[True] | UnsetType = UNSET
    semi_final_length: Positive | UnsetType = UNSET
    final_length: Positive | UnsetType = UNSET
    seeding: Literal["rating", "season"] | UnsetType = UNSET
    round_days: Positive | UnsetType = UNSET
    """It is a league: each round lasts so long, and a match begins when its players are both there."""

    @property
    def sides_at_a_table(self) -> int:
        return self.seats // self.side_size

    @property
    def is_by_tables(self) -> bool:
        return self.seats > 2 * self.side_size

    @property
    def has_check_in(self) -> bool:
        return bool(self.on_boards or (self.kind == "live" and not self.round_days))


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


class CheckedOut(Event, frozen=True, tag="checked_out"):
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
    seeds: tuple[str, ...] | UnsetType = UNSET
    """The first player of each side that heads the draw, the best first."""


class Drawn(Event, frozen=True, tag="drawn"):
    """From here on a side is named by its place in this order."""

    sides: tuple[Side, ...]


class EnteredLate(Event, frozen=True, tag="entered_late"):
    """It takes the next place in the order of the draw."""

    side: Side


class Paired(Event, frozen=True, tag="paired"):
    """`round` counts from 1, and `place` from 0."""

    round: int
    place: int
    sides: tuple[int, ...]


class Unpaired(Event, frozen=True, tag="unpaired"):
    """After a correction or a late entry. The match had not begun."""

    round: int
    place: int


class MovedToBoard(Event, frozen=True, tag="moved_to_board"):
    round: int
    place: int
    reason: str
    by: str | UnsetType = UNSET
    """As in `Removed`."""


class ScoreClaimed(Event, frozen=True, tag="score_claimed"):
    """By a player at a real board. It counts when an opponent gives the same."""

    round: int
    place: int
    player: str
    scores: tuple[int, ...]


class DeadlineSet(Event, frozen=True, tag="deadline_set"):
    """For a league's round."""

    round: int
    at: int
    """The wall time that people are shown."""
    deadline: int
    """In play time, so that an outage puts it off."""


class Waited(Event, frozen=True, tag="waited"):
    """A player is ready for their match in a league, between these wall times."""

    round: int
    place: int
    player: str
    since: int
    until: int


class Met(Event, frozen=True, tag="met"):
    """All the players of a league's match are ready, so its table opens."""

    round: int
    place: int


class DeadlinePassed(Event, frozen=True, tag="deadline_passed"):
    round: int


class Decided(Event, frozen=True, tag="decided"):
    round: int
    place: int
    how: Literal["played", "forfeit", "bye", "awarded", "reported"]
    """A `reported` match was played on a real board. Only somebody's word stands for its score."""
    ranks: tuple[int | None, ...]
    """By the match's sides. None is a side that forfeited."""
    scores: tuple[int, ...] = ()
    record: str | None = None
    """The hash of its table's record, if that decided it."""
    reason: str | None = None
    """The organiser's, if they awarded it."""
    by: str | UnsetType = UNSET
    """As in `Removed`, or the player who confirmed a reported score."""
    cut_short: Literal["resigned", "timeout"] | UnsetType = UNSET
    """The `scores` are then those at that moment."""


class Corrected(Event, frozen=True, tag="corrected"):
    """The match now has this reported result. A tournament that had finished is finished anew."""

    round: int
    place: int
    revision: int
    """The match's, before this."""
    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    was: tuple[int, ...]
    reason: str
    by: str | UnsetType = UNSET
    """As in `Removed`."""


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
    | CheckedOut
    | Withdrew
    | Removed
    | Started
    | Drawn
    | EnteredLate
    | Paired
    | Unpaired
    | MovedToBoard
    | ScoreClaimed
    | DeadlineSet
    | Waited
    | Met
    | DeadlinePassed
    | Decided
    | Corrected
    | Finished
    | Cancelled
    | Revealed
)
OrganisersAct = Started | Removed | MovedToBoard | Decided | Corrected | Cancelled


def key_of(act: OrganisersAct) -> str:
    """No two acts of a tournament have the same."""
    match act:
        case Started():
            return "started"
        case Removed(player):
            return f"removed/{player}"
        case Decided(number, place):
            return f"awarded/{number}/{place}"
        case MovedToBoard(number, place):
            return f"moved/{number}/{place}"
        case Corrected(number, place, revision):
            return f"corrected/{number}/{place}/{revision}"
        case Cancelled():
            return "cancelled"
