"""The pages that the installed games add, and their parts of a profile."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler

from kahvehane.contracts.accounts import Player
from kahvehane.messaging.bus import Unavailable
from kahvehane.plugins.web import Page, Request, web_parts
from kahvehane_gateway.context import RequestContext
from kahvehane_gateway.pages.rendering import render

_PROFILE_PART_WITHIN = 0.5


def _serving(make_page: Callable[[Request], Awaitable[Page]]) -> Handler:
    async def serve(request: web.Request) -> web.Response:
        context = await RequestContext.identified(request)
        page = await make_page(context)
        return render(context, page.template, **page.values)

    return serve


routes = [
    web.get(path, _serving(make_page))
    for part in web_parts().values()
    for path, make_page in part.pages.items()
]


async def profile_parts(context: RequestContext, player: Player) -> list[Page]:
    parts = []
    for game in web_parts().values():
        if game.profile:
            with suppress(Unavailable, TimeoutError):
                parts.append(await asyncio.wait_for(game.profile(context, player), _PROFILE_PART_WITHIN))
    return parts
