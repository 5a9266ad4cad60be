"""The rules of Pig. They are pure: no I/O, clock or randomness."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from kahvehane.refusal import Refused
from kahvehane.table.commands import TurnCommand
from kahvehane.table.events import Event, Level, Outcome, Setup
from kahvehane.table.game import Act, Audience, Game, Luck, Need, read_options, write_options
from kahvehane.table.timing import Seconds, Timing, milliseconds


class Roll(TurnCommand, frozen=True, tag="roll"): ...


class Hold(TurnCommand, frozen=True, tag="hold"): ...


class Threw(Event, frozen=True, tag="threw"):
    seat: int


class Rolled(Event, frozen=True, tag="rolled"):
    seat: int
    face: int


class Held(Event, frozen=True, tag="held"):
    seat: int


class TimedOut(Event, frozen=True, tag="timed_out"):
    seat: int


PigEvent = Threw | Rolled | Held | TimedOut


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    target: Literal[30, 100] = 30


class Settings(Struct, frozen=True):
    turn_seconds: Seconds = 60


class State(Struct, frozen=True):
    target: int
    scores: tuple[int, int] = (0, 0)
    mover: int = 0
    faces: tuple[int, ...] = ()
    """Those of this turn."""
    rolls: int = 0
    is_rolling: bool = False
    timed_out: bool = False


class Pig:
    name = "pig"
    state_type = view_type = State
    event_type: Any = PigEvent
    command_type: Any = Roll | Hold
    settings_type: Any = Settings

    def setup(self, options: dict[str, Any], settings: Settings, against: Level | None) -> Setup:
        turn = milliseconds(settings.turn_seconds)
        timing = Timing(turn=turn, reserve=0, increment=0, no_show=turn, rest=0, forced=0)
        chosen = write_options(read_options(options, Options))
        return Setup(2, timing, chosen, level=against, practice=against is not None)

    def start(self, setup: Setup) -> State:
        return State(setup.options["target"])

    def needs(self, state: State) -> Need:
        if state.timed_out or max(state.scores) >= state.target:
            ranks = (2, 1) if state.mover == 0 else (1, 2)  # whoever would move next has lost
            return Outcome("timeout" if state.timed_out else "played", ranks, state.scores)
        if state.is_rolling:
            return Luck(f"roll:{state.rolls}", (6,), mid_turn=True)
        return Act(state.mover, step=len(state.faces))

    def begin(self, state: State) -> list[PigEvent]:
        return []

    def receive(self, state: State, numbers: Sequence[int]) -> list[PigEvent]:
        return [Rolled(state.mover, numbers[0] + 1)]

    def decide(self, state: State, seat: int, command: Roll | Hold) -> list[PigEvent]:
        if isinstance(command, Roll):
            return [Threw(seat)]
        if not state.faces:
            raise Refused("nothing_to_hold", "roll at least once")
        return [Held(seat)]

    def expire(self, state: State, seat: int) -> list[PigEvent]:
        return [TimedOut(seat)]

    def command_behind(
        self, event: Any, state: State, round_: int, turn: int
    ) -> tuple[int, Roll | Hold] | None:
        if not isinstance(event, Threw | Held):
            return None
        command = Roll if isinstance(event, Threw) else Hold
        return event.seat, command(turn=turn, step=len(state.faces))

    def evolve(self, state: State, event: PigEvent) -> State:
        match event:
            case Threw():
                return replace(state, is_rolling=True)
            case Rolled(seat, face):
                rolled = replace(state, is_rolling=False, rolls=state.rolls + 1, faces=(*state.faces, face))
                return replace(rolled, mover=1 - seat, faces=()) if face == 1 else rolled
            case Held(seat):
                scores = list(state.scores)
                scores[seat] += sum(state.faces)
                return replace(state, scores=(scores[0], scores[1]), mover=1 - seat, faces=())
            case TimedOut():
                return replace(state, timed_out=True)

    follow = evolve  # nothing is hidden, so a view is the whole state

    def view(self, state: State, seat: int | None) -> State:
        return state

    def audience(self, event: PigEvent) -> Audience:
        return "all"

    def evidence(self, events: Sequence[PigEvent]) -> dict[str, Any]:
        return {"faces": [event.face for event in events if isinstance(event, Rolled)]}


PIG: Game[State, State, PigEvent, Roll | Hold] = Pig()
