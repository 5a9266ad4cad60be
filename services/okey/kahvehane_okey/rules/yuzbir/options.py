"""What the host of a table of 101 chooses."""

from typing import Any, Literal

from msgspec import Struct

from kahvehane.table.events import Level, Setup
from kahvehane.table.game import read_options, write_options
from kahvehane_okey.rules.options import OkeySettings, Pace, setup_with, without_defaults

_DEFAULT_HOUSE_RULES = {"pace": "usual", "threshold": 101, "fed_penalty": False, "put_back_penalty": False}


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    hands: Literal[1, 3, 5, 7, 9, 11] = 1
    katlamali: bool = False
    """An opening must beat every opponent's opening of its kind."""
    partners: bool = False
    pace: Pace = "usual"
    threshold: Literal[51, 81, 101, 121] = 101
    """What melds must be worth to open."""
    fed_penalty: bool = False
    """A discard with which the next player opens costs its discarder a penalty."""
    put_back_penalty: bool = False
    """Putting a taken tile back costs a penalty, except on a timeout."""


def setup(chosen: dict[str, Any], settings: OkeySettings, against: Level | None) -> Setup:
    options = read_options(chosen, Options)
    written = without_defaults(write_options(options), _DEFAULT_HOUSE_RULES)
    return setup_with(written, options.partners, options.pace, settings, against)
