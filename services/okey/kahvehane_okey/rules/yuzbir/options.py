"""What the host of a table of 101 chooses."""

from typing import Any, Literal

from msgspec import Struct

from kahvehane.table.events import Level, Setup
from kahvehane.table.game import read_options, write_options
from kahvehane_okey.rules.options import OkeySettings, setup_with


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    hands: Literal[1, 3, 5, 7, 9, 11] = 1
    katlamali: bool = False
    """An opening must beat every opponent's opening of its kind."""
    partners: bool = False


def setup(chosen: dict[str, Any], settings: OkeySettings, against: Level | None) -> Setup:
    options = read_options(chosen, Options)
    written = write_options(options)
    return setup_with(written, options.partners, settings, against)
