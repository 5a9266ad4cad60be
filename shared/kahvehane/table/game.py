"""What a game supplies. The lifecycle does the rest: seats, clocks, rests, the end and the reveal."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from msgspec import Struct, ValidationError, convert, to_builtins

from kahvehane.refusal import Refused
from kahvehane.table.events import Level, Outcome, Setup, StoodIn

Audience = Literal["all", "nobody"] | int
"""Who may see an event while the table is live. A number is one seat."""


class Luck(Struct, frozen=True, gc=False):
    """The game needs numbers from the dice service: for each bound, one below it."""

    label: str
    """The same label gives the same numbers, so use each only once at a table."""
    bounds: tuple[int, ...]
    mid_turn: bool = False
    """The turn and its clock go on. Otherwise the need for luck ends the turn."""


class Act(Struct, frozen=True, gc=False):
    """The game needs this seat to act. The turn ends when it needs anything else but luck in mid-turn."""

    seat: int
    step: int = 0
    forced: bool = False
    interrupts: bool = False
    """A turn under way is paused for this one. That seat's next turn has only the time that was left."""


class Rest(Struct, frozen=True, gc=False):
    """A round is over, and another follows."""


class DiceRolls(NamedTuple):
    """For a game that rolls two six-sided dice, and lists each roll under `rolls` in its `evidence`."""

    tags: frozenset[str]
    """Of the events that hold a roll."""
    count_in: Callable[[Any], int]
    """How many rolls a state has had."""


class Scoring(Struct, frozen=True):
    """How a match is scored, for results from real boards and for longer finals. Tournaments store it."""

    length_option: str = ""
    """The option that says how long a match is."""
    overshoot: int | None = None
    """If a match is a race to its length: by how much the winner can pass it."""
    lowest_wins: bool = False


Need = Luck | Act | Rest | Outcome

S = TypeVar("S")
V = TypeVar("V")
E = TypeVar("E")
C = TypeVar("C")


class Game(Protocol[S, V, E, C]):
    """Pure rules over a state `S`, a seat's view `V`, events `E` and commands `C`.

    This is one ruleset. A package may hold several. It may also have any attribute of `OptionalParts`.
    """

    name: str
    state_type: type[S]
    view_type: type[V]
    event_type: Any
    command_type: Any
    settings_type: Any
    """A struct of the operator's settings. The field `x` is the setting `<name>_x`."""

    def setup(self, options: dict[str, Any], settings: Any, against: Level | None, /) -> Setup:
        """Check the host's options and fill in the rest. `against` asks for the computer. May refuse."""

    def start(self, setup: Setup, /) -> S: ...

    def needs(self, state: S, /) -> Need:
        """What must happen next. There is always something, so no table is ever stuck."""

    def begin(self, state: S, /) -> Sequence[E]:
        """A round begins."""

    def receive(self, state: S, numbers: Sequence[int], /) -> Sequence[E]:
        """The `Luck` that was needed has come."""

    def decide(self, state: S, seat: int, command: C, /) -> Sequence[E | StoodIn]:
        """A player acts. May refuse. The lifecycle has checked the turn or round that it names."""

    def expire(self, state: S, seat: int, /) -> Sequence[E | StoodIn]:
        """The seat's time is up. The events must end its turn."""

    def command_behind(self, event: E | StoodIn, state: S, round_: int, turn: int, /) -> tuple[int, C] | None:
        """The seat and the command whose first event this would be. A verifier has it decided again."""

    def evolve(self, state: S, event: E, /) -> S: ...

    def audience(self, event: E, /) -> Audience: ...

    def view(self, state: S, seat: int | None, /) -> V:
        """Build what a seat, or a spectator, may see."""

    def follow(self, view: V, event: E, /) -> V:
        """What `evolve` is to the state, for a client that holds a view and hears its events."""

    def evidence(self, events: Sequence[E], /) -> dict[str, Any]:
        """All the luck of a table, as the `fairness` part of its record lists it."""


AnyGame = Game[Any, Any, Any, Any]


class OptionalParts(NamedTuple):
    """The attributes that a game may leave out, with their defaults."""

    rating_pool: str = ""
    """The name under which its results are rated. Empty means its own."""
    leave_command: Any = None
    """It is sent for a player who is erased."""
    tournament_options: Callable[[dict[str, Any]], dict[str, Any]] = lambda options: options
    """The options as a tournament plays them."""
    scoring: Scoring = Scoring()
    asked: Callable[[Any], int | None] = lambda _state: None
    """The seat whose answer is awaited out of turn."""
    dice: DiceRolls | None = None
    """With it, the game's rolls count in the site's statistics."""
    hint_type: Any = None
    review_type: Any = None
    """What its `Strategy` answers with, if it gives hints and reviews. A review has `turns`."""
    rules_version: int = 1
    """This and the rest are for when a released game changes. See `versions.py`."""
    state_version: int = 1
    """See `log/snapshot.py`."""
    upcasters: Mapping[str, Callable[[dict[str, Any]], dict[str, Any]]] = {}
    """See `log/upcast.py`."""


_OPTIONAL_PARTS: dict[int, tuple[AnyGame, OptionalParts]] = {}
"""By the game's identity, since a game need not be hashable."""


def optional_parts(game: AnyGame) -> OptionalParts:
    if id(game) not in _OPTIONAL_PARTS:
        given = {name: getattr(game, name) for name in OptionalParts._fields if hasattr(game, name)}
        _OPTIONAL_PARTS[id(game)] = game, OptionalParts(**given)
    return _OPTIONAL_PARTS[id(game)][1]


def read_options(chosen: dict[str, Any], kind: type[S]) -> S:
    try:
        return convert(chosen, kind)
    except ValidationError as fault:
        raise Refused("bad_options", str(fault)[:200]) from None


def write_options(options: Struct, **_unused: object) -> dict[str, Any]:
    """For a `Setup`. A keyword is accepted because released games from outside pass one."""
    return dict(to_builtins(options))
