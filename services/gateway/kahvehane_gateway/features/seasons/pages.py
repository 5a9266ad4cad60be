"""A season's page, and its views for a wall and for paper."""

from typing import Any

from aiohttp import web

from kahvehane_gateway.features.seasons.api import season
from kahvehane_gateway.features.tournaments.pages import qr_code_of
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render

pages = Pages()


@pages("/seasons/{season}")
async def season_page(context: RequestContext) -> web.Response:
    return render(context, "seasons/page.html", **await _values(context))


@pages("/seasons/{season}/wall")
@pages("/seasons/{season}/wall/{television}", reach="strangers")
async def season_wall(context: RequestContext) -> web.Response:
    return render(context, "seasons/wall.html", **await _values(context, with_code=True))


@pages("/seasons/{season}/print")
async def season_for_paper(context: RequestContext) -> web.Response:
    return render(context, "seasons/print.html", **await _values(context, with_code=True))


async def _values(context: RequestContext, with_code: bool = False) -> dict[str, Any]:
    view = await season(context)
    return {
        "view": view,
        "season": view.season,
        "people": {each.id: each for each in view.players},
        "qr_code": qr_code_of(context, f"/seasons/{view.season.id}") if with_code else "",
    }
