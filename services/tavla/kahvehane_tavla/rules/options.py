"""What the host chooses, and what the operator does."""

from typing import Any, Literal

from msgspec import Struct, ValidationError, convert, to_builtins

from kahvehane.refusal import Refused
from kahvehane.table.events import Setup
from kahvehane.table.timing import Seconds, Timing


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    length: Literal[1, 3, 5] = 5
    clock: Literal["standard", "3+2", "5+5", "10+10"] = "standard"


class TavlaSettings(Struct, frozen=True):
    turn_seconds: Seconds = 60
    reserve_seconds: Seconds = 120
    rest_seconds: Seconds = 8
    pass_seconds: Seconds = 4


def setup(chosen: dict[str, Any], settings: TavlaSettings) -> Setup:
    try:
        options = convert(chosen, Options)
    except ValidationError as fault:
        raise Refused("bad_options", str(fault)[:200]) from None
    if options.clock == "standard":
        turn, reserve, increment = settings.turn_seconds, settings.reserve_seconds, 0
    else:
        minutes, increment = map(int, options.clock.split("+"))
        turn, reserve = 0, 60 * minutes
    seconds = (turn, reserve, increment, settings.turn_seconds, settings.rest_seconds, settings.pass_seconds)
    return Setup(
        seats=2, timing=Timing(*(round(1000 * each) for each in seconds)), options=to_builtins(options)
    )
