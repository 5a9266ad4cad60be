"""What matches have given a player."""

from msgspec.structs import replace

from kahvehane.contracts.moderation import ANNULMENT_REASON, AnnulmentQuery
from kahvehane.contracts.rewards import MATCHES, PROFILE, REWARDS, PastMatches, PlayerQuery, Profile, Rewards
from kahvehane_gateway.api.endpoints import Endpoints
from kahvehane_gateway.context import RequestContext

api = Endpoints()


@api("GET", "/tables/{table}/rewards")
async def rewards(context: RequestContext) -> Rewards:
    """What an ended table gave each player."""
    table = str(context.table)
    found = await context.ask(REWARDS, table)
    if found.annulled_at is None or found.note:
        return found
    query = AnnulmentQuery(table, [share.player for share in found.shares], found.annulled_at)
    return replace(found, note=await context.ask(ANNULMENT_REASON, query))


@api("GET", "/players/{player}/profile")
async def profile(context: RequestContext) -> Profile:
    return await context.ask(PROFILE, PlayerQuery((await context.named_player()).id, context.visitor_id))


@api("GET", "/players/{player}/matches", query=("offset",))
async def matches(context: RequestContext) -> PastMatches:
    """A player's past matches, newest first."""
    player = await context.named_player()
    return await context.ask(MATCHES, PlayerQuery(player.id, context.visitor_id, context.number("offset")))
