"""Versions of the rules. A table records them when it opens, and is played and verified under them for ever.

Everything that differs between versions of the lifecycle is named here. A game's own differences belong
in a module of its own, which reads `setup.rules` in `start`.
"""

from msgspec.structs import replace

from kahvehane.table.events import Setup
from kahvehane.table.game import AnyGame, optional_parts

LIFECYCLE = 2


def rules_version(game: AnyGame) -> int:
    return optional_parts(game).rules_version


def under_newest_rules(game: AnyGame, setup: Setup) -> Setup:
    """The setup for a table that opens now."""
    pool = optional_parts(game).rating_pool
    return replace(
        setup, rules=rules_version(game), lifecycle=LIFECYCLE, rating_pool="" if pool == game.name else pool
    )


def knows_rules(game: AnyGame, setup: Setup) -> bool:
    """False if a later release opened the table."""
    return setup.rules <= rules_version(game) and setup.lifecycle <= LIFECYCLE


def has_strict_leaving(setup: Setup) -> bool:
    """From version 2, a person who returns in mid-turn has what was left of it, and a repeat does nothing.

    In version 1 they got a full clock, and each `leave` was stored and took effect, a late copy too.
    """
    return setup.lifecycle >= 2
