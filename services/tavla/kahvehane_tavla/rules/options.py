"""What the host chooses, and what the operator does."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from kahvehane.refusal import Refused
from kahvehane.table.events import Level, Setup
from kahvehane.table.game import read_options, write_options
from kahvehane.table.timing import Seconds, Timing, milliseconds

DAY = 24 * 3600
USUAL_LENGTH = 5

Clock = Literal["standard", "3+2", "5+5", "10+10", "1d", "3d"]
Opening = Literal["play", "reroll"]
"""Whether the winner of the opening roll plays its two dice, or throws both afresh."""
Starter = Literal["roll", "winner"]
"""Who begins each game after the first: the winner of an opening roll, or of the last game."""
USUAL_RULES = {"opening": "play", "starter": "roll"}


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    length: Literal[1, 3, 5, 7, 9, 11] = 5
    clock: Clock = "standard"
    opening: Opening = "play"
    starter: Starter = "roll"


class CubeOptions(Struct, frozen=True, forbid_unknown_fields=True):
    length: Annotated[int, Meta(ge=1, le=25)] = 5
    clock: Clock = "standard"


class TavlaSettings(Struct, frozen=True):
    turn_seconds: Seconds = 60
    reserve_seconds: Seconds = 120
    reserve_seconds_a_point: Annotated[float, Meta(ge=0, le=1e6)] = 30
    """For each point of a match's length past 5."""
    rest_seconds: Seconds = 8
    pass_seconds: Seconds = 4
    practice_turn_seconds: Seconds = 600


def setup(chosen: dict[str, Any], settings: TavlaSettings, against: Level | None) -> Setup:
    return setup_of(read_options(chosen, Options), settings, against)


def setup_of(options: Options | CubeOptions, settings: TavlaSettings, against: Level | None) -> Setup:
    by_days = options.clock in ("1d", "3d")
    if against:
        if options.clock != "standard":
            raise Refused("bad_options", "there is no choice of clock against the computer")
        turn = settings.practice_turn_seconds
        reserve = 0.0
        increment = 0
    elif options.clock == "standard":
        turn = settings.turn_seconds
        further_points = max(0, options.length - USUAL_LENGTH)
        reserve = settings.reserve_seconds + further_points * settings.reserve_seconds_a_point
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
        options=_without_usual_rules(write_options(options)),
        level=against,
        practice=bool(against),
        correspondence=by_days,
    )


def _without_usual_rules(options: dict[str, Any]) -> dict[str, Any]:
    """Tables are paired by equal options, so the usual rules are written in only one way."""
    return {name: value for name, value in options.items() if value != USUAL_RULES.get(name)}
