"""The usage, as charts. `access.py` closes it to everyone but moderators."""

from aiohttp import web

from kahvehane.contracts.portal import USAGE
from kahvehane_gateway.features.portal.api import first_of_last
from kahvehane_gateway.features.portal.charts import match_charts, players_chart, return_charts
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render, shown_games

LENGTHS = ("30", "90", "365")
_DAYS_UNTIL_RETURNS_ARE_KNOWN = 31

pages = Pages()


@pages("/moderation/usage")
async def usage_page(context: RequestContext) -> web.Response:
    length = int(context.choice("days", LENGTHS))
    usage = await context.ask(USAGE, first_of_last(context, length + _DAYS_UNTIL_RETURNS_ARE_KNOWN))
    days = usage.days[-length:]
    return render(
        context,
        "portal/usage.html",
        length=length,
        lengths=map(int, LENGTHS),
        days=days,
        players=players_chart(days),
        matches=match_charts(days, shown_games()),
        returns=return_charts(usage.days, length),
    )
