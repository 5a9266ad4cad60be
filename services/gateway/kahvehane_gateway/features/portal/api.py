"""Routes for the server of an operator's portal, which `access.py` closes to everyone else."""

from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from kahvehane.contracts import Nothing, portal
from kahvehane.contracts.identities import MAX_SUBJECT_LENGTH, is_subject
from kahvehane.contracts.portal import Feed, PortalPlayer, Usage
from kahvehane.contracts.table_lists import unended_tables
from kahvehane.messaging.refusals import MALFORMED
from kahvehane.plugins.web import Rate
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints

USUAL_DAYS = 30
ERASURES = Rate(burst=1000, per_second=20)

api = Endpoints(
    "operator",
    parameters={
        "subject": {"type": "string", "minLength": 1, "maxLength": MAX_SUBJECT_LENGTH},
        "since": {"type": "string", "format": "date"},
    },
)


@api("GET", "/operator/results", query=("after",), anyone=False, reach="strangers")
async def results_feed(context: RequestContext) -> Feed:
    """The next 100 results and annulments after this sequence, in their order."""
    return await context.ask(portal.FEED, context.number("after"))


@api("GET", "/operator/players", query=("subject",), anyone=False, reach="strangers")
async def player_with_subject(context: RequestContext) -> PortalPlayer:
    """The player who has this subject at the site's provider, and how many tables wait for them."""
    subject = context.request.query.get("subject", "")
    if not is_subject(subject):
        raise MALFORMED(f"subject must have 1 to {MAX_SUBJECT_LENGTH} printable characters")
    player = await context.ask(portal.PLAYER_WITH_SUBJECT, subject)
    tables = await unended_tables(context.ask, player.id)
    return PortalPlayer(player, tables_waiting=sum(each.my_turn for each in tables))


@api("POST", "/operator/players/{player}/erasure", idempotent=True, rate=ERASURES, reach="strangers")
async def erase_as_operator(context: RequestContext) -> Nothing:
    """Erase a player, as they could themselves. It is recorded as the operator's act."""
    player = await context.named_player()
    return await context.ask(portal.OPERATORS_ERASURE, portal.ErasureOrder(player.id))


@api("GET", "/operator/usage", query=("since",), anyone=False, reach="strangers")
async def daily_usage(context: RequestContext) -> Usage:
    """Players, new players, matches and returns, for each day from `since` to today. By default, 30 days."""
    return await context.ask(portal.USAGE, context.day("since") or first_of_last(context, USUAL_DAYS))


def first_of_last(context: RequestContext, days: int) -> date:
    """Today is among them."""
    return datetime.now(ZoneInfo(context.app.settings.timezone)).date() - timedelta(days=days - 1)


@api.export
async def export(context: RequestContext) -> dict[str, Any]:
    return {"days_played": await context.ask(portal.DAYS_PLAYED, context.me.id)}
