"""The rules of okey. Pure: no I/O, clock or randomness."""

from kahvehane_okey.rules.commands import Discard, Draw, Finish, Leave, Show, Take
from kahvehane_okey.rules.game import OKEY
from kahvehane_okey.rules.sight import Sight
from kahvehane_okey.rules.solver import finishing_discards, in_groups, in_pairs

__all__ = [
    "OKEY",
    "Discard",
    "Draw",
    "Finish",
    "Leave",
    "Show",
    "Sight",
    "Take",
    "finishing_discards",
    "in_groups",
    "in_pairs",
]
