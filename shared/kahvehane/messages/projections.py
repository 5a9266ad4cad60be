"""Calls that the projections service answers."""

from collections.abc import Awaitable, Callable
from datetime import date

from msgspec import Struct

from kahvehane.api import Nothing
from kahvehane.api.fairness import DiceStatistics, Keys
from kahvehane.api.moderation import Wins
from kahvehane.api.rewards import Board, PastMatches, Period, Profile, Ranking, Rewards
from kahvehane.api.tables import MyTable, MyTables, TablesInPlay
from kahvehane.api.timeline import Timeline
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


class AnnulmentRequest(Struct, frozen=True):
    player: str | None
    at: int
    """The time of the act, by which its reason is found. Matches that ended later are left alone."""
    table: str | None
    """Without it, every match that the player gained by."""
    moderator: str | None
    """Their own matches are left alone."""


TABLES_OF = Call("projections.tables_of", TablesQuery, MyTables, callers=["gateway", "lobby"])
EVER_SEATED = Call("projections.ever_seated", list[str], list[str], callers=["lobby"])
"""Those of these players whom any table names."""
IN_PLAY = Call("projections.in_play", Nothing, TablesInPlay, callers=["gateway"])
RECORD = Call("projections.record", Part, Page, callers=["bots", "gateway", "tournaments"])
TOURNAMENT_RECORD = Call("projections.tournament_record", Part, Page, callers=["gateway"])
EXPORT = Call("projections.export", Part, Page, callers=["gateway"])
KEYS = Call("projections.keys", Nothing, Keys, callers=["gateway"])
DICE = Call("projections.dice", Nothing, DiceStatistics, callers=["gateway"])
REWARDS = Call("projections.rewards", str, Rewards, callers=["gateway", "lobby"])
ANNULLED_AMONG = Call("projections.annulled_among", list[str], set[str], callers=["gateway"])
RATING = Call("projections.rating", PlayerRequest[str], int, callers=["lobby"])
PROFILE = Call("projections.profile", PlayerQuery, Profile, callers=["gateway"])
MATCHES = Call("projections.matches", PlayerQuery, PastMatches, callers=["gateway"])
BOARD = Call("projections.board", BoardQuery, Board, callers=["gateway"])
RANKING = Call("projections.ranking", BoardQuery, Ranking, callers=["gateway"])
WINS = Call("projections.wins", str, Wins, callers=["gateway"])
RECORDED_TABLES = Call("projections.recorded_tables", PlayerQuery, list[str], callers=["gateway"])
"""The next few of a player's ended tables that the asker may see, the oldest first."""
TIMELINE = Call("projections.timeline", str, Timeline, callers=["gateway"])
ANNUL = Call("projections.annul", AnnulmentRequest, int, callers=["lobby"])
"""It annuls a few at a time, and says how many. Call it again until that is 0."""


async def unended_tables(
    ask: Callable[[Call[TablesQuery, MyTables], TablesQuery], Awaitable[MyTables]], player: str
) -> list[MyTable]:
    tables: list[MyTable] = []
    offset: int | None = 0
    while offset is not None and not any(each.outcome for each in tables):  # those that have ended come last
        page = await ask(TABLES_OF, TablesQuery(player, offset))
        tables += page.tables
        offset = page.next_offset
    return [each for each in tables if not each.outcome]
