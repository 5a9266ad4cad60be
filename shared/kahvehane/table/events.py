"""What happens at a table of any game. Tags and field names are stored for good."""

from typing import Annotated, Any, Literal, TypeGuard, get_args

from msgspec import Meta, Struct

from kahvehane.table.timing import Timing


class Event(Struct, frozen=True, tag_field="type", gc=False):
    """The base of every event, a game's own too."""


Level = Literal["easy", "medium", "hard"]
Version = Annotated[int, Meta(ge=1)]


class Setup(Struct, frozen=True, omit_defaults=True):
    seats: int
    timing: Timing
    options: dict[str, Any]
    """The host's choices. Only the game understands them."""
    level: Level | None = None
    """How well the computer plays any seat that it holds. None if it can hold none."""
    practice: bool = False
    """One person against the computer."""
    correspondence: bool = False
    """Turns last days, and nobody need be present together."""
    friendly: bool = False
    """It earns no rewards."""
    listed: bool = False
    """Anyone may find it. Otherwise its id is a secret of those who were given the link."""
    challenge: bool = False
    """Those who are invited are to be told."""
    rules: Version = 1
    """The version of the game's rules that the table is played under."""
    lifecycle: Version = 1
    """The same, for the rules that all games share."""
    teams: tuple[int, ...] = ()
    """By seat, if seats form teams. The game's outcome gives partners the same rank."""
    rating_pool: str = ""
    """If it is not the ruleset's own name."""
    tournament: str = ""
    """The id of the one that it is a match of."""
    patient: bool = False
    """A private live table. It waits for hours, and begins only when everybody is there."""
    room: str = ""
    """The id of the room whose score it counts in."""

    @property
    def kind(self) -> str:
        return "practice" if self.practice else "correspondence" if self.correspondence else "live"


Reason = Literal["played", "resigned", "timeout", "no_show", "expired", "cancelled", "declined"]


class Outcome(Struct, frozen=True):
    """`ranks` and `scores` go by seat. Rank 1 wins; a table that never began has neither."""

    reason: Reason
    ranks: tuple[int, ...] = ()
    scores: tuple[int, ...] = ()
    feats: tuple[int, ...] = ()
    """How often each seat did something that its game counts on a profile, such as a mars."""


class Opened(Event, frozen=True, tag="opened", omit_defaults=True):
    table: str
    setup: Setup
    commitment: str
    key: str
    """Names the dice service's key that the seed derives from."""
    invited: tuple[str, ...]
    """If there are any, only these players may sit, and the computer takes the seats that they leave over."""
    deadline: int
    places: tuple[int, ...] = ()
    """The place that is kept for each of `invited`, so that a rematch has the same teams."""


class Seated(Event, frozen=True, tag="seated"):
    seat: int
    player: str
    computer: bool = False


class StoodUp(Event, frozen=True, tag="stood_up"):
    """Only while the table is waiting. Those in later seats move down by one, and an invitation stands."""

    seat: int
    player: str


class Uninvited(Event, frozen=True, tag="uninvited"):
    """No seat is kept for this player any longer, so the computer will take it."""

    player: str


class PlaceChosen(Event, frozen=True, tag="place_chosen"):
    """Only while a table with teams is waiting. See `Seat.place`."""

    seat: int
    place: int


class Filled(Event, frozen=True, tag="filled"):
    """At a table with teams, each player moves to their place."""

    deadline: int


class Contributed(Event, frozen=True, tag="contributed"):
    seat: int
    contribution: str


class RoundBegan(Event, frozen=True, tag="round_began"):
    """A round is one game of a match, or one hand. They count from 1."""

    round: int


class TurnBegan(Event, frozen=True, tag="turn_began", omit_defaults=True):
    """Turns count from 1 through the whole table."""

    turn: int
    seat: int
    began: int
    deadline: int | None
    """None for the computer, which never loses on time."""
    stopped: int
    forced: bool
    """Nothing can be chosen, so no clock runs."""
    owner_deadline: int | None = None
    """The computer has taken over in mid-turn. This is the deadline that the seat's owner had."""


class TimeCharged(Event, frozen=True, tag="time_charged", omit_defaults=True):
    """The turn is over. `stopped` is how long an outage held the clock during it."""

    seat: int
    used: int
    reserve: int
    stopped: int
    paused: bool = False
    """The seat's next turn is the rest of this one."""


class Reminded(Event, frozen=True, tag="reminded"):
    """A quarter of a correspondence turn is left."""

    seat: int


class StoodIn(Event, frozen=True, tag="stood_in"):
    """The computer holds an absent person's seat. A game may emit this among its own events."""

    seat: int


class Returned(Event, frozen=True, tag="returned"):
    seat: int


class RestBegan(Event, frozen=True, tag="rest_began"):
    deadline: int


class Readied(Event, frozen=True, tag="readied"):
    seat: int


class Restored(Event, frozen=True, tag="restored"):
    """The table came back from a backup. Its seed may have been revealed since, so it earns nothing."""


class Ended(Event, frozen=True, tag="ended"):
    outcome: Outcome


class Revealed(Event, frozen=True, tag="revealed"):
    seed: str


class RematchOffered(Event, frozen=True, tag="rematch_offered"):
    seat: int
    table: str


Lifecycle = (
    Opened
    | Seated
    | StoodUp
    | Uninvited
    | PlaceChosen
    | Filled
    | Contributed
    | RoundBegan
    | TurnBegan
    | TimeCharged
    | Reminded
    | StoodIn
    | Returned
    | RestBegan
    | Readied
    | Restored
    | Ended
    | Revealed
    | RematchOffered
)
_LIFECYCLE = frozenset(get_args(Lifecycle))


def is_lifecycle(event: Event) -> TypeGuard[Lifecycle]:
    """`isinstance` would try each type in turn, for every event that is ever folded."""
    return type(event) in _LIFECYCLE
