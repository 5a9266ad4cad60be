"""Boards and the Elo ranking, as JSON and as CSV."""

from datetime import date, timedelta
from typing import get_args

from msgspec.structs import replace

from kahvehane.config import installed
from kahvehane.contracts import accounts, rewards
from kahvehane.contracts.clubs import MEMBERS_ONLY
from kahvehane.contracts.http import NOT_FOUND
from kahvehane.contracts.rewards import Board, BoardQuery, Period, Ranking
from kahvehane_gateway.features.clubs.api import club_called
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Download, Endpoints
from kahvehane_gateway.http.spreadsheets import as_csv

PLACES_IN_A_FILE = 5000
_LONG_AGO = date(2000, 1, 1)
_DAYS_BACK = {"week": 8, "month": 32, "year": 367}

api = Endpoints(
    "rewards",
    {
        "game": {"enum": installed.rating_pools()},
        "week": {"type": "string", "format": "date"},
        "period": {"enum": get_args(Period)},
    },
)


@api("GET", "/boards/{game}", query=("week", "period", "club"))
async def board(context: RequestContext) -> Board:
    """This week's, month's or year's, or that in which the day `week` falls."""
    return await board_of(context, context.request.match_info["game"])


@api("GET", "/boards/{game}/csv", query=("week", "period", "club", "separator", "language"))
async def board_as_csv(context: RequestContext) -> Download:
    """The first 5,000 places of the board, as CSV."""
    found = await board_of(context, context.request.match_info["game"], PLACES_IN_A_FILE)
    people = await context.players(place.player for place in found.places)
    rows = [
        (each.rank, people[each.player].name, each.rating, each.wins, each.cekirdek) for each in found.places
    ]
    name = f"{found.game}-{found.period}-{found.week}"
    return await as_csv(context, name, ("rank", "player", "elo", "wins", "çekirdek"), rows)


@api("GET", "/rankings/{game}", query=("club",))
async def ranking(context: RequestContext) -> Ranking:
    """By Elo."""
    return await ranking_of(context, context.request.match_info["game"])


@api("GET", "/rankings/{game}/csv", query=("club", "separator", "language"))
async def ranking_as_csv(context: RequestContext) -> Download:
    """The first 5,000 places of the ranking, as CSV."""
    found = await ranking_of(context, context.request.match_info["game"], PLACES_IN_A_FILE)
    people = await context.players(place.player for place in found.places)
    rows = [
        (each.rank, people[each.player].name, each.rating, each.wins, each.losses) for each in found.places
    ]
    return await as_csv(context, f"{found.game}-elo", ("rank", "player", "elo", "wins", "losses"), rows)


async def board_of(context: RequestContext, pool: str, places: int = 50) -> Board:
    day = context.day("week")
    period = context.choice("period", get_args(Period))
    since = max(day or date.today(), _LONG_AGO) - timedelta(_DAYS_BACK[period])
    query = await _query(context, pool, since, places)
    return await context.ask(rewards.BOARD, replace(query, day=day, period=period))


async def ranking_of(context: RequestContext, pool: str, places: int = 50) -> Ranking:
    since = date.today() - timedelta(context.app.settings.ranking_days + 1)
    return await context.ask(rewards.RANKING, await _query(context, pool, since, places))


async def _query(context: RequestContext, pool: str, since: date, places: int) -> BoardQuery:
    """Whoever was erased before `since` can hold no place anyway."""
    if pool not in installed.rating_pools():
        raise NOT_FOUND(f"the boards here are: {', '.join(installed.rating_pools())}")
    members = None
    if club_id := context.text("club"):
        club = await club_called(context, club_id)
        members = [each.player.id for each in club.members if each.role != "applicant"]
        if not members:
            raise MEMBERS_ONLY("a club's board is for its members")
    hidden = await context.ask(accounts.OFF_THE_BOARDS, since)
    return BoardQuery(pool, None, context.visitor_id, hidden, only=members, places=places)
