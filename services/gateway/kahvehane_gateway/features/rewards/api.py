"""What matches have given a player."""

import math
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from kahvehane.contracts.moderation import ANNULMENT_REASON, AnnulmentQuery
from kahvehane.contracts.rewards import (
    ANNULLED_AMONG,
    MATCHES,
    PROFILE,
    REWARDS,
    PastMatch,
    PastMatches,
    PlayerQuery,
    Profile,
    Rewards,
)
from kahvehane.messaging.bus import Unavailable
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints

_LISTS_WITHIN = 0.5

api = Endpoints("rewards")


@api("GET", "/tables/{table}/rewards")
async def rewards(context: RequestContext) -> Rewards:
    """What an ended table gave each player, `why` if it was less, and an annulment's reason as `note`."""
    table = str(context.table)
    found = await context.ask(REWARDS, table)
    if found.annulled_at is None or found.note:
        return found
    query = AnnulmentQuery(table, [share.player for share in found.shares], found.annulled_at)
    return replace(found, note=await context.ask(ANNULMENT_REASON, query))


@api("GET", "/players/{player}/profile")
async def profile(context: RequestContext) -> Profile:
    """For each rating pool: totals, the last 100 ratings and 12 weeks, and their results against you."""
    return await context.ask(PROFILE, PlayerQuery((await context.named_player()).id, context.visitor_id))


@api("GET", "/players/{player}/matches", query=("offset",))
async def matches(context: RequestContext) -> PastMatches:
    """A player's past matches, the newest first. `table` is null if it is private to others."""
    player = await context.named_player()
    return await context.ask(MATCHES, PlayerQuery(player.id, context.visitor_id, context.number("offset")))


async def annulled_among(context: RequestContext, tables: list[str]) -> set[str]:
    with suppress(Unavailable):
        return await context.ask(ANNULLED_AMONG, tables, _LISTS_WITHIN) if tables else set()
    return set()


@api.export
async def export(context: RequestContext) -> dict[str, Any]:
    me = context.me.id
    careers = (await context.ask(PROFILE, PlayerQuery(me, me))).careers
    return {"careers": careers, "matches": await own_matches(context, me)}


async def own_matches(context: RequestContext, player: str, most: float = math.inf) -> list[PastMatch]:
    """As the player sees them, so private tables are named."""
    found: list[PastMatch] = []
    offset: int | None = 0
    while offset is not None and offset < most:
        page = await context.ask(MATCHES, PlayerQuery(player, player, offset))
        found += page.matches
        offset = page.next_offset
    return found
