"""The board, the tables and a tournament, as a stranger sees them."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import web

from kahvehane.contracts.accounts import NO_SESSION
from kahvehane.contracts.http import NOT_FOUND
from kahvehane.messaging.bus import Unavailable
from kahvehane.messaging.refusals import UNAVAILABLE, RefusalKind
from kahvehane.refusal import Refused
from kahvehane_gateway.features.rewards.boards import board_of
from kahvehane_gateway.features.tables.api import in_play, open_tables
from kahvehane_gateway.features.tables.gathering import seeks
from kahvehane_gateway.features.tournaments.pages import tournament_values
from kahvehane_gateway.http.branding import branding
from kahvehane_gateway.http.content_policy import HEADER, content_policy
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.languages import DEFAULT, LANGUAGES
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render, shown_pools
from kahvehane_gateway.limits.fair_queue import Busy

_PLACES = 10
Values = dict[str, Any]
Loader = Callable[[RequestContext], Awaitable[Values]]

pages = Pages()


def _widget(path: str, template: str) -> Callable[[Loader], Loader]:
    """Nobody is identified, even for a refusal, so no cookie changes what is shown."""

    def add(load: Loader) -> Loader:
        @pages(path, identify=False, reach="strangers")
        async def serve(context: RequestContext) -> web.Response:
            language = context.text("language")
            context.language = language if language in LANGUAGES else DEFAULT
            response = await _rendered(context, template, load)
            response.headers[HEADER] = content_policy(bool(branding().style), is_widget=True)
            return response

        return load

    return add


async def _rendered(context: RequestContext, template: str, load: Loader) -> web.Response:
    if context.app.settings.access == "members":
        return _refused(context, NO_SESSION)
    try:
        return render(context, template, **await load(context))
    except (Busy, Unavailable):
        return _refused(context, UNAVAILABLE)
    except Refused as refused:
        return _refused(context, UNAVAILABLE if refused.code in ("busy", "unavailable") else NOT_FOUND)


def _refused(context: RequestContext, kind: RefusalKind) -> web.Response:
    response = render(context, "widgets/refused.html", code=kind.code)
    response.set_status(kind.status)
    response.headers["Kahvehane-Refusal"] = kind.code
    return response


@_widget("/widgets/board", "widgets/board.html")
async def board(context: RequestContext) -> Values:
    found = await board_of(context, context.text("game") or shown_pools()[0], _PLACES)
    people = await context.players(place.player for place in found.places)
    return {"board": found, "people": people, "club": context.text("club")}


@_widget("/widgets/tables", "widgets/tables.html")
async def tables(context: RequestContext) -> Values:
    searches, waiting, playing = await asyncio.gather(seeks(context), open_tables(context), in_play(context))
    people = await context.players(player for each in playing.tables for player in each.players)
    return {"seeks": searches.seeks, "waiting": waiting.tables, "playing": playing.tables, "people": people}


@_widget("/widgets/tournament/{tournament}", "widgets/tournament.html")
async def tournament(context: RequestContext) -> Values:
    return await tournament_values(context)
