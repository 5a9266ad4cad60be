from datetime import date

from msgspec import Struct

from kahvehane.api import Nothing
from kahvehane.api.fairness import DiceStatistics, Keys
from kahvehane.api.rewards import Board, PastMatches, Profile, Rewards
from kahvehane.api.tables import MyTables, TablesInPlay
from kahvehane.calls import Call
from kahvehane.messages import By
from kahvehane.paging import Page, Part


class TablesOf(Struct, frozen=True):
    player: str
    offset: int = 0


class About(Struct, frozen=True):
    player: str
    asker: str | None
    offset: int = 0


class WeekOf(Struct, frozen=True):
    game: str
    day: date | None
    asker: str | None
    hidden: list[str] = []
    """Players who hold no place."""


TABLES_OF = Call("projections.tables_of", TablesOf, MyTables)
EVER_SEATED = Call("projections.ever_seated", list[str], list[str])
"""Those of these players whom any table names."""
IN_PLAY = Call("projections.in_play", Nothing, TablesInPlay)
RECORD = Call("projections.record", Part, Page)
EXPORT = Call("projections.mat", Part, Page)
KEYS = Call("projections.keys", Nothing, Keys)
DICE = Call("projections.dice", Nothing, DiceStatistics)
REWARDS = Call("projections.rewards", str, Rewards)
RATING = Call("projections.rating", By[str], int)
PROFILE = Call("projections.profile", About, Profile)
MATCHES = Call("projections.matches", About, PastMatches)
BOARD = Call("projections.board", WeekOf, Board)
