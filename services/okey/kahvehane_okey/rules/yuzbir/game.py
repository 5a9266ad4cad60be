"""101, in the shape that the kernel asks of a game."""

from collections.abc import Sequence
from typing import Any

from kahvehane.table.events import Setup
from kahvehane.table.game import Audience, Game, Scoring, read_options
from kahvehane_okey.rules.advice import Advice, Review
from kahvehane_okey.rules.commands import Leave
from kahvehane_okey.rules.events import Cleared, PrivateEvent
from kahvehane_okey.rules.game import deals_in
from kahvehane_okey.rules.options import OkeySettings
from kahvehane_okey.rules.yuzbir import decide, options
from kahvehane_okey.rules.yuzbir.commands import YuzbirCommand
from kahvehane_okey.rules.yuzbir.events import PublicEvent, YuzbirEvent
from kahvehane_okey.rules.yuzbir.felt import Felt101
from kahvehane_okey.rules.yuzbir.state import Sight101, State, evolve, follow


class Yuzbir:
    name = "yuzbir"
    state_type = State
    view_type = Sight101
    event_type: Any = YuzbirEvent
    command_type: Any = YuzbirCommand
    settings_type: Any = OkeySettings
    leave_command = Leave()
    hint_type = Advice
    review_type = Review
    scoring = Scoring("hands", lowest_wins=True)

    setup = staticmethod(options.setup)
    needs = staticmethod(decide.needs)
    receive = staticmethod(decide.receive)
    expire = staticmethod(decide.expire)
    command_behind = staticmethod(decide.command_behind)
    decide = staticmethod(decide.decide)
    evolve = staticmethod(evolve)
    follow = staticmethod(follow)
    evidence = staticmethod(deals_in)

    def start(self, setup: Setup) -> State:
        return State(setup.practice, Felt101(read_options(setup.options, options.Options)))

    def begin(self, state: State) -> Sequence[YuzbirEvent]:
        return [Cleared()]

    def audience(self, event: YuzbirEvent) -> Audience:
        if isinstance(event, PublicEvent):
            return "all"
        return event.seat if isinstance(event, PrivateEvent) else "nobody"

    def view(self, state: State, seat: int | None) -> Sight101:
        return Sight101(state.felt, seat, () if seat is None else state.racks[seat])


YUZBIR: Game[State, Sight101, YuzbirEvent, YuzbirCommand] = Yuzbir()
