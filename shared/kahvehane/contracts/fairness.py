"""What the site publishes so that it can be checked."""

from msgspec import Struct

from kahvehane.contracts import Nothing
from kahvehane.contracts.rewards import PlayerQuery
from kahvehane.messaging.calls import Call
from kahvehane.messaging.paging import Page, Part
from kahvehane.messaging.refusals import RefusalKind


class Keys(Struct, frozen=True):
    keys: list[str]
    """Ed25519 public keys in hex. The last signs new records."""


class ChiSquare(Struct, frozen=True):
    statistic: float
    freedom: int
    p: float
    """How often fair dice would be at least this uneven."""


class DiceStatistics(Struct, frozen=True):
    rolls: int
    pairs: list[list[int]]
    """By the first die, then the second."""
    faces: list[int]
    doubles: int
    pairs_test: ChiSquare | None
    faces_test: ChiSquare | None
    """None while there are too few rolls."""


RECORD = Call("projections.record", Part, Page, callers=["bots", "gateway", "tournaments"])
TOURNAMENT_RECORD = Call("projections.tournament_record", Part, Page, callers=["gateway"])
EXPORT = Call("projections.export", Part, Page, callers=["gateway"])
KEYS = Call("projections.keys", Nothing, Keys, callers=["gateway"])
DICE = Call("projections.dice", Nothing, DiceStatistics, callers=["gateway"])
RECORDED_TABLES = Call("projections.recorded_tables", PlayerQuery, list[str], callers=["gateway"])
"""The next few of a player's ended tables that the asker may see, the oldest first."""

NO_EXPORT = RefusalKind("no_export", 404, "this table has no such file")
