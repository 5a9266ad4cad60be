"""Okey, in the shape that the kernel asks of a game."""

from collections.abc import Sequence
from typing import Any

from kahvehane.table.events import Setup
from kahvehane.table.game import Audience, Game, Scoring, read_options
from kahvehane_okey.rules import decide, options
from kahvehane_okey.rules.advice import Advice, Review
from kahvehane_okey.rules.commands import Leave, OkeyCommand
from kahvehane_okey.rules.deal import SEATS
from kahvehane_okey.rules.events import Cleared, Dealt, IndicatorTurned, OkeyEvent, PrivateEvent, PublicEvent
from kahvehane_okey.rules.felt import Felt
from kahvehane_okey.rules.sight import Sight, follow
from kahvehane_okey.rules.state import State, evolve


class Okey:
    name = "okey"
    state_type = State
    view_type = Sight
    event_type: Any = OkeyEvent
    command_type: Any = OkeyCommand
    settings_type: Any = options.OkeySettings
    leave_command = Leave()
    hint_type = Advice
    review_type = Review
    scoring = Scoring("points")

    setup = staticmethod(options.setup)
    needs = staticmethod(decide.needs)
    receive = staticmethod(decide.receive)
    expire = staticmethod(decide.expire)
    command_behind = staticmethod(decide.command_behind)
    decide = staticmethod(decide.decide)
    evolve = staticmethod(evolve)
    follow = staticmethod(follow)

    def tournament_options(self, chosen: dict[str, Any]) -> dict[str, Any]:
        """A single hand would leave three players tied."""
        return chosen | {"points": chosen.get("points") or 6}

    def start(self, setup: Setup) -> State:
        chosen = read_options(setup.options, options.Options)
        scores = (chosen.points,) * SEATS if chosen.points else ()
        renkli = chosen.renkli and bool(scores)
        return State(setup.practice, Felt(scores, partners=chosen.partners, renkli=renkli))

    def begin(self, state: State) -> list[OkeyEvent]:
        return [Cleared()]

    def audience(self, event: OkeyEvent) -> Audience:
        if isinstance(event, PublicEvent):
            return "all"
        return event.seat if isinstance(event, PrivateEvent) else "nobody"

    def view(self, state: State, seat: int | None) -> Sight:
        return Sight(state.felt, seat, () if seat is None else state.racks[seat])

    def evidence(self, events: Sequence[OkeyEvent]) -> dict[str, Any]:
        return deals_in(events)


def deals_in(events: Sequence[object]) -> dict[str, Any]:
    racks = [event.tiles for event in events if isinstance(event, Dealt)]
    return {
        "deals": [
            {"first": e.starter, "indicator": e.indicator, "racks": racks[SEATS * e.hand :][:SEATS]}
            for e in events
            if isinstance(e, IndicatorTurned)
        ]
    }


OKEY: Game[State, Sight, OkeyEvent, OkeyCommand] = Okey()
