"""Calls that the projections service answers."""

from datetime import date

from msgspec import Struct

from kahvehane.api import Nothing
from kahvehane.api.fairness import DiceStatistics, Keys
from kahvehane.api.rewards import Board, PastMatches, Period, Profile, Ranking, Rewards
from kahvehane.api.tables import MyTables, TablesInPlay
from kahvehane.calls import Call
from kahvehane.messages import PlayerRequest
from kahvehane.paging import Page, Part


class TablesQuery(Struct, frozen=True):
    player: str
    offset: int = 0


class PlayerQuery(Struct, frozen=True):
    player: str
    asker: str | None
    offset: int = 0


class BoardQuery(Struct, frozen=True):
    game: str
    day: date | None
    asker: str | None
    hidden: list[str] = []
    """Players who hold no place."""
    period: Period = "week"
    only: list[str] | None = None
    """A club's members."""
    places: int = 50


TABLES_OF = Call("projections.tables_of", TablesQuery, MyTables)
EVER_SEATED = Call("projections.ever_seated", list[str], list[str])
"""Those of these players whom any table names."""
IN_PLAY = Call("projections.in_play", Nothing, TablesInPlay)
RECORD = Call("projections.record", Part, Page)
TOURNAMENT_RECORD = Call("projections.tournament_record", Part, Page)
EXPORT = Call("projections.mat", Part, Page)
KEYS = Call("projections.keys", Nothing, Keys)
DICE = Call("projections.dice", Nothing, DiceStatistics)
REWARDS = Call("projections.rewards", str, Rewards)
RATING = Call("projections.rating", PlayerRequest[str], int)
PROFILE = Call("projections.profile", PlayerQuery, Profile)
MATCHES = Call("projections.matches", PlayerQuery, PastMatches)
BOARD = Call("projections.board", BoardQuery, Board)
RANKING = Call("projections.ranking", BoardQuery, Ranking)
