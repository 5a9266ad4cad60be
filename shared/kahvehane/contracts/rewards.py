"""Elo, çekirdek, boards and rankings."""

from datetime import date
from typing import Any, Literal

from msgspec import Struct

from kahvehane.contracts import PlayerRequest
from kahvehane.contracts.accounts import Player
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind
from kahvehane.table.events import Reason

FIRST_RATING = 1500
PROVISIONAL_UNTIL = 10
"""The number of counted matches at which a rating stops being provisional."""


class Opponent(Struct, frozen=True):
    player: Player
    matches: int
    wins: int
    """Over this opponent."""
    early_resignations: int
    """Those of the wins that were resigned in their first turns."""
    account_age_ms: int | None
    """How long the opponent had been registered when their first match ended."""


class Wins(Struct, frozen=True):
    """Of a player's latest matches among registered people."""

    matches: int
    wins: int
    opponents_beaten: int
    wins_by_early_resignation: int
    own_early_resignations: int
    opponents: list[Opponent]
    """Those who were beaten most often."""


Period = Literal["week", "month", "year"]
Why = Literal[
    "unplayed",
    "computer",
    "guest",
    "friendly",
    "daily_limit",
    "early_resignation",
    "draw",
    "restored",
    "annulled",
]


class Share(Struct, frozen=True):
    """What a match gave one player."""

    player: str
    rank: int
    won: bool
    rating: int | None
    """Afterwards. None if the match did not count."""
    change: int
    cekirdek: int


class Rewards(Struct, frozen=True):
    why: Why | None
    """Why it gave less than a match can."""
    shares: list[Share]
    note: str | None = None
    """The reason for annulling it."""
    annulled_at: int | None = None


class Standing(Struct, frozen=True):
    rating: int = FIRST_RATING
    wins: int = 0
    losses: int = 0
    feats: int = 0
    cekirdek: int = 0


class Career(Struct, frozen=True):
    """One player at one game."""

    game: str
    standing: Standing
    ratings: list[tuple[int, int]]
    """The time and the rating after each of the latest matches and annulments, oldest first."""
    weeks: list[tuple[date, int]]
    """Çekirdek in each of the latest weeks that earned any, oldest first."""
    against_me: tuple[int, int]
    """How often they ranked above the asker, and below."""
    rating_before: int = FIRST_RATING
    """Before the first of `ratings`."""
    provisional: bool = True
    corrections: list[int] = []
    """The places in `ratings` of the annulments."""


class Profile(Struct, frozen=True):
    careers: list[Career]


class PastMatch(Struct, frozen=True):
    table: str | None
    """None if it was private, and the asker did not play at it."""
    game: str
    options: dict[str, Any]
    ended_at: int
    reason: Reason
    players: list[str]
    scores: list[int]
    why: Why | None
    share: Share


class PastMatches(Struct, frozen=True):
    matches: list[PastMatch]
    next_offset: int | None


class Place(Struct, frozen=True):
    rank: int
    player: str
    cekirdek: int
    wins: int
    rating: int
    provisional: bool = False


class Board(Struct, frozen=True):
    game: str
    week: date
    """The first day of its period."""
    earlier: date | None
    later: date | None
    places: list[Place]
    mine: Place | None
    period: Period = "week"


class RankedPlayer(Struct, frozen=True):
    rank: int
    player: str
    rating: int
    wins: int
    losses: int


class Ranking(Struct, frozen=True):
    """By Elo, of those who have played lately and whose rating is not provisional."""

    game: str
    places: list[RankedPlayer]
    mine: RankedPlayer | None


class RatingQuery(Struct, frozen=True):
    game: str
    players: list[str]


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


REWARDS = Call("projections.rewards", str, Rewards, callers=["gateway", "lobby"])
ANNULLED_AMONG = Call("projections.annulled_among", list[str], set[str], callers=["gateway"])
RATING = Call("projections.rating", PlayerRequest[str], int, callers=["lobby"])
BY_RATING = Call("projections.by_rating", RatingQuery, list[str], callers=["tournaments"])
"""Those of the players who have a rating, the best first."""
PROFILE = Call("projections.profile", PlayerQuery, Profile, callers=["gateway"])
MATCHES = Call("projections.matches", PlayerQuery, PastMatches, callers=["gateway"])
BOARD = Call("projections.board", BoardQuery, Board, callers=["gateway"])
RANKING = Call("projections.ranking", BoardQuery, Ranking, callers=["gateway"])
WINS = Call("projections.wins", str, Wins, callers=["gateway"])
ANNUL = Call("projections.annul", AnnulmentRequest, int, callers=["lobby"])
"""It annuls a few at a time, and says how many. Call it again until that is 0."""

NOT_COUNTED = RefusalKind("not_counted", 409, "a table is counted a moment after it ends")
