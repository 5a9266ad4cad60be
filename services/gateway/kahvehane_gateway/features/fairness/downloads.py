"""Many records in one download, as JSON Lines. Each is fetched only when the client has read the last."""

from collections.abc import AsyncIterator

from kahvehane.contracts import fairness
from kahvehane.contracts.rewards import PlayerQuery
from kahvehane.plugins.web import Rate
from kahvehane.refusal import Refused
from kahvehane_gateway.features.tournaments.api import tournament
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints, JsonLines

_DOWNLOADS = Rate(burst=20, per_second=0.2)

api = Endpoints("fairness")


@api("GET", "/players/{player}/records", query=("offset",), rate=_DOWNLOADS)
async def player_records(context: RequestContext) -> JsonLines:
    """The records of the player's matches, the oldest first. A private table's goes only to its players."""
    player = await context.named_player()
    first = context.number("offset")

    async def records() -> AsyncIterator[bytes]:
        offset = first
        query = fairness.RECORDED_TABLES
        while tables := await context.ask(query, PlayerQuery(player.id, context.visitor_id, offset)):
            offset += len(tables)
            for table in tables:
                if record := await _record_if_any(context, table):
                    yield record

    return JsonLines(f"player-{player.id}.jsonl", records())


@api("GET", "/tournaments/{tournament}/records", query=("offset",), rate=_DOWNLOADS)
async def tournament_records(context: RequestContext) -> JsonLines:
    """The record of one that has ended, and then those of its tables."""
    found = await tournament(context)
    first = context.number("offset")

    async def every_record() -> AsyncIterator[bytes]:
        yield await context.ask_for_all(fairness.TOURNAMENT_RECORD, found.id)
        for table in filter(None, (match.table for match in found.matches)):
            if record := await _record_if_any(context, table):
                yield record

    async def records() -> AsyncIterator[bytes]:
        passed = 0
        async for record in every_record():
            passed += 1
            if passed > first:
                yield record

    return JsonLines(f"tournament-{found.id}.jsonl", records())


async def _record_if_any(context: RequestContext, table: str) -> bytes | None:
    """A table has none if the operator has had it forgotten, or if its match was decided before it opened."""
    try:
        return await context.ask_for_all(fairness.RECORD, table)
    except Refused as refused:
        if refused.code not in ("no_such_table", "not_ended"):
            raise
        return None
