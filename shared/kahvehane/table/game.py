"""What a game supplies. The lifecycle does the rest: seats, clocks, rests, the end and the reveal."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from msgspec import Struct, ValidationError, convert, structs, to_builtins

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


Need = Luck | Act | Rest | Outcome

S = TypeVar("S")
V = TypeVar("V")
E = TypeVar("E")
C = TypeVar("C")


class Game(Protocol[S, V, E, C]):
    """Pure rules over a state `S`, a seat's view `V`, events `E` and commands `C`.

    This is one ruleset. A package may hold several. These attributes are optional:

    - `rating_pool`: the name under which its results are rated. The default is `name`.
    - `leave_command`: it is sent for a player who is erased.
    - `tournament_options(options)`: the options as a tournament plays them, if those differ.
    - `asked(state)`: the seat whose answer is awaited out of turn, or None.
    - `dice`: a `DiceRolls`, so that its rolls count in the site's statistics.
    - `rules_version` (see `versions.py`), `state_version` (`log/snapshot.py`) and `upcasters`
      (`log/upcast.py`): for when a released game changes.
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


def read_options(chosen: dict[str, Any], kind: type[S]) -> S:
    try:
        return convert(chosen, kind)
    except ValidationError as fault:
        raise Refused("bad_options", str(fault)[:200]) from None


def write_options(options: Struct, always: Collection[str]) -> dict[str, Any]:
    """For a `Setup`. `always` names the options of the game's first release.

    A later option is left out while it has its default, because a released verifier refuses one that it
    does not know.
    """
    fields = structs.fields(options)
    kept = [
        each.name for each in fields if each.name in always or getattr(options, each.name) != each.default
    ]
    return {name: to_builtins(getattr(options, name)) for name in kept}
