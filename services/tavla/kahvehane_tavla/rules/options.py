"""What the host chooses, and what the operator does."""

from typing import Any, Literal

from msgspec import Struct

from kahvehane.refusal import Refused
from kahvehane.table.events import Level, Setup
from kahvehane.table.game import read_options, write_options
from kahvehane.table.timing import Seconds, Timing, milliseconds

DAY = 24 * 3600


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    length: Literal[1, 3, 5] = 5
    clock: Literal["standard", "3+2", "5+5", "10+10", "1d", "3d"] = "standard"


class TavlaSettings(Struct, frozen=True):
    turn_seconds: Seconds = 60
    reserve_seconds: Seconds = 120
    rest_seconds: Seconds = 8
    pass_seconds: Seconds = 4
    practice_turn_seconds: Seconds = 600


def setup(chosen: dict[str, Any], settings: TavlaSettings, against: Level | None) -> Setup:
    options = read_options(chosen, Options)
    by_days = options.clock in ("1d", "3d")
    if against:
        if options.clock != "standard":
            raise Refused("bad_options", "there is no choice of clock against the computer")
        turn = settings.practice_turn_seconds
        reserve = 0.0
        increment = 0
    elif options.clock == "standard":
        turn = settings.turn_seconds
        reserve = settings.reserve_seconds
        increment = 0
    elif by_days:
        turn = int(options.clock[:-1]) * DAY
        reserve = 0
        increment = 0
    else:
        minutes, increment = map(int, options.clock.split("+"))
        turn = 0
        reserve = 60 * minutes
    timing = Timing(
        turn=milliseconds(turn),
        reserve=milliseconds(reserve),
        increment=milliseconds(increment),
        no_show=milliseconds(turn or settings.turn_seconds),
        rest=milliseconds(settings.rest_seconds),
        forced=milliseconds(settings.pass_seconds),
    )
    return Setup(
        seats=2,
        timing=timing,
        options=write_options(options, always=("length", "clock")),
        level=against,
        practice=bool(against),
        correspondence=by_days,
    )
