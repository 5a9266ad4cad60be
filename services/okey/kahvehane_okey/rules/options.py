"""What the host chooses, and what the operator does."""

from typing import Any, Literal

from msgspec import Struct

from kahvehane.table.events import Level, Setup
from kahvehane.table.game import read_options, write_options
from kahvehane.table.timing import Seconds, Timing, milliseconds
from kahvehane_okey.rules.deal import PARTNERS_OPPOSITE, SEATS

Pace = Literal["quick", "usual", "slow"]
_TIME_FACTORS: dict[Pace, float] = {"quick": 0.5, "usual": 1, "slow": 2}
_DEFAULT_HOUSE_RULES = {"renkli": False, "pace": "usual"}


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    points: Literal[0, 6, 10, 20] = 0
    """What everyone starts a scored match on; 0 for a single hand."""
    partners: bool = False
    renkli: bool = False
    """In a scored match, a finish costs double when the indicator is red or black."""
    pace: Pace = "usual"


class OkeySettings(Struct, frozen=True):
    turn_seconds: Seconds = 30
    reserve_seconds: Seconds = 60
    rest_seconds: Seconds = 8
    practice_turn_seconds: Seconds = 600


def setup(chosen: dict[str, Any], settings: OkeySettings, against: Level | None) -> Setup:
    options = read_options(chosen, Options)
    written = without_defaults(write_options(options), _DEFAULT_HOUSE_RULES)
    return setup_with(written, options.partners, options.pace, settings, against)


def without_defaults(written: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """A setup names a house rule only if the host changed it."""
    return {name: value for name, value in written.items() if (name, value) not in defaults.items()}


def setup_with(
    options: dict[str, Any], partners: bool, pace: Pace, settings: OkeySettings, against: Level | None
) -> Setup:
    """Both rulesets have the same seats and clocks."""
    factor = _TIME_FACTORS[pace]
    turn = milliseconds(factor * (settings.practice_turn_seconds if against else settings.turn_seconds))
    timing = Timing(
        turn=turn,
        reserve=0 if against else milliseconds(factor * settings.reserve_seconds),
        increment=0,
        no_show=turn,
        rest=milliseconds(settings.rest_seconds),
        forced=0,
        refills=True,
    )
    teams = PARTNERS_OPPOSITE if partners else ()
    return Setup(SEATS, timing, options, level=against or "medium", practice=bool(against), teams=teams)
