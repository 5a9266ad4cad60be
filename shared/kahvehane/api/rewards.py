"""Elo, çekirdek, boards and rankings."""

from datetime import date
from typing import Any, Literal

from msgspec import Struct

from kahvehane.table.events import Reason

FIRST_RATING = 1500
PROVISIONAL_UNTIL = 10
"""The number of counted matches at which a rating stops being provisional."""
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
