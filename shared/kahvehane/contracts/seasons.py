"""A club's seasons. The lobby keeps each one's rules, and the tournaments service adds up its table."""

from datetime import date
from typing import Annotated

from msgspec import Meta, Struct

from kahvehane.contracts import Nothing, PlayerRequest, RequestId
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.tournaments import TournamentSummary
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind

MAX_SEASON_NAME_LENGTH = 60
MAX_SEASONS = 100
MAX_SEASON_DAYS = 731
MAX_TOURNAMENTS_IN_A_SEASON = 400
MAX_PLACES_WITH_POINTS = 64
Points = Annotated[int, Meta(ge=0, le=10_000)]


class SeasonRules(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    first_day: date
    last_day: date
    """Both days count, in the site's time zone."""
    points: Annotated[tuple[Points, ...], Meta(max_length=MAX_PLACES_WITH_POINTS)] = (10, 7, 5, 5)
    """By place, from the first."""
    for_playing: Points = 2
    """For any later place."""
    best: Annotated[int, Meta(ge=1, le=MAX_TOURNAMENTS_IN_A_SEASON)] | None = None
    """Only so many of each player's results count."""


class NewSeason(SeasonRules, frozen=True, kw_only=True):
    id: RequestId


class Season(SeasonRules, frozen=True, kw_only=True):
    id: str
    club: str
    television: str | None = None
    """For the club's admins: the key that opens its wall to anyone."""


class Seasons(Struct, frozen=True):
    seasons: list[Season]


class SeasonResult(Struct, frozen=True, array_like=True):
    tournament: int
    """Its index in `tournaments`."""
    place: int
    points: int
    counts: bool


class SeasonRow(Struct, frozen=True):
    rank: int
    player: str
    """An account, or a name that is not joined to one."""
    points: int
    results: list[SeasonResult]
    settled_by_places: bool = False
    """Another has as many points, and the better places part them."""


class SeasonTable(Struct, frozen=True):
    tournaments: list[TournamentSummary]
    """The finished ones, the earliest first."""
    rows: list[SeasonRow]


class SeasonView(Struct, frozen=True):
    season: Season
    tournaments: list[TournamentSummary]
    rows: list[SeasonRow]
    players: list[Player]
    may_edit: bool


class SeasonChange(Struct, frozen=True):
    club: str
    season: str
    rules: SeasonRules | None
    """None deletes it."""


class SeasonTelevision(Struct, frozen=True):
    season: str
    key: str | None


SEASONS = Call("lobby.seasons", str, list[Season], callers=["gateway", "tournaments"])
"""A club's, the latest first."""
SEASON = Call("lobby.season", str, Season, callers=["gateway"])
OPEN_SEASON = Call("lobby.open_season", PlayerRequest[SeasonChange], Nothing, callers=["gateway"])
CHANGE_SEASON = Call("lobby.change_season", PlayerRequest[SeasonChange], Nothing, callers=["gateway"])
CHANGE_SEASON_TELEVISION = Call(
    "lobby.change_season_television", PlayerRequest[SeasonTelevision], Nothing, callers=["gateway"]
)
SEASON_TABLE = Call("tournaments.season_table", Season, SeasonTable, callers=["gateway"])

BAD_SEASON_DAYS = RefusalKind("bad_season_days", 400, "a season ends after it begins, within two years")
BAD_SEASON_POINTS = RefusalKind("bad_season_points", 400, "no place can earn more than a better one")
NO_SUCH_SEASON = RefusalKind("no_such_season", 404, "there is no season with this id")
SEASON_TOO_LARGE = RefusalKind(
    "season_too_large", 409, f"a season adds up {MAX_TOURNAMENTS_IN_A_SEASON} tournaments; shorten it"
)
TOO_MANY_SEASONS = RefusalKind("too_many_seasons", 429, f"a club may keep {MAX_SEASONS} seasons")
