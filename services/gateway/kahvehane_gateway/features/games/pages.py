"""The pages that the installed games add, and their parts of a profile."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from aiohttp import web

from kahvehane.contracts.accounts import Player
from kahvehane.messaging.bus import Unavailable
from kahvehane.plugins.web import Page, Request, web_parts
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render

_PROFILE_PART_WITHIN = 0.5


pages = Pages()


def _add_page(path: str, make_page: Callable[[Request], Awaitable[Page]]) -> None:
    @pages(path)
    async def serve(context: RequestContext) -> web.Response:
        page = await make_page(context)
        return render(context, page.template, **page.values)


for _part in web_parts().values():
    for _path, _make_page in _part.pages.items():
        _add_page(_path, _make_page)


async def profile_parts(context: RequestContext, player: Player) -> list[Page]:
    parts = []
    for game in web_parts().values():
        if game.profile:
            with suppress(Unavailable, TimeoutError):
                parts.append(await asyncio.wait_for(game.profile(context, player), _PROFILE_PART_WITHIN))
    return parts
