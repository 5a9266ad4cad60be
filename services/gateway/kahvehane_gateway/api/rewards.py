"""Elo, çekirdek and the weekly board."""

from datetime import date, timedelta

from kahvehane import installed
from kahvehane.api.rewards import Board, PastMatches, Profile, Rewards
from kahvehane.messages import lobby, projections
from kahvehane.messages.projections import About, WeekOf
from kahvehane.refusal import Refused
from kahvehane_gateway.api.endpoints import Endpoints
from kahvehane_gateway.visit import Visit

_LONG_AGO = date(2000, 1, 1)

api = Endpoints()


@api("GET", "/tables/{table}/rewards")
async def rewards(visit: Visit) -> Rewards:
    """What an ended table gave each player."""
    return await visit.ask(projections.REWARDS, str(visit.table))


@api("GET", "/players/{player}/profile")
async def profile(visit: Visit) -> Profile:
    return await visit.ask(projections.PROFILE, About((await visit.named_player()).id, visit.visitor_id))


@api("GET", "/players/{player}/matches", query=("offset",))
async def matches(visit: Visit) -> PastMatches:
    """A player's past matches, newest first."""
    player = await visit.named_player()
    return await visit.ask(projections.MATCHES, About(player.id, visit.visitor_id, visit.number("offset")))


@api("GET", "/boards/{game}", query=("week",))
async def board(visit: Visit) -> Board:
    """This week's, or that of the week in which the day `week` falls."""
    return await board_of(visit, visit.request.match_info["game"])


async def board_of(visit: Visit, pool: str) -> Board:
    if pool not in installed.rating_pools():
        raise Refused("not_found", f"the boards here are: {', '.join(installed.rating_pools())}")
    day = visit.day("week")
    # Whoever was erased before a week began has earned nothing in it.
    erased = await visit.ask(lobby.ERASED_SINCE, max(day or date.today(), _LONG_AGO) - timedelta(days=8))
    return await visit.ask(projections.BOARD, WeekOf(pool, day, visit.visitor_id, erased))
