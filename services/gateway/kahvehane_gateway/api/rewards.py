"""Elo, çekirdek and the weekly board."""

from datetime import date, timedelta

from kahvehane import installed
from kahvehane.api.rewards import Board, PastMatches, Profile, Rewards
from kahvehane.messages import lobby, projections
from kahvehane.messages.projections import BoardQuery, PlayerQuery
from kahvehane.refusal import Refused
from kahvehane_gateway.api.endpoints import Endpoints
from kahvehane_gateway.context import RequestContext

_LONG_AGO = date(2000, 1, 1)

api = Endpoints()


@api("GET", "/tables/{table}/rewards")
async def rewards(context: RequestContext) -> Rewards:
    """What an ended table gave each player."""
    return await context.ask(projections.REWARDS, str(context.table))


@api("GET", "/players/{player}/profile")
async def profile(context: RequestContext) -> Profile:
    return await context.ask(
        projections.PROFILE, PlayerQuery((await context.named_player()).id, context.visitor_id)
    )


@api("GET", "/players/{player}/matches", query=("offset",))
async def matches(context: RequestContext) -> PastMatches:
    """A player's past matches, newest first."""
    player = await context.named_player()
    return await context.ask(
        projections.MATCHES, PlayerQuery(player.id, context.visitor_id, context.number("offset"))
    )


@api("GET", "/boards/{game}", query=("week",))
async def board(context: RequestContext) -> Board:
    """This week's, or that of the week in which the day `week` falls."""
    return await board_of(context, context.request.match_info["game"])


async def board_of(context: RequestContext, pool: str) -> Board:
    if pool not in installed.rating_pools():
        raise Refused("not_found", f"the boards here are: {', '.join(installed.rating_pools())}")
    day = context.day("week")
    # Whoever was erased before a week began has earned nothing in it.
    erased = await context.ask(lobby.ERASED_SINCE, max(day or date.today(), _LONG_AGO) - timedelta(days=8))
    return await context.ask(projections.BOARD, BoardQuery(pool, day, context.visitor_id, erased))
