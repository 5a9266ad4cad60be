"""The page of friends."""

from aiohttp import web

from kahvehane_gateway.features.friends.api import find_players, friends, privacy
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render

pages = Pages()


@pages("/friends")
async def friends_page(context: RequestContext) -> web.Response:
    is_member = context.visitor and context.visitor.registered
    return render(
        context,
        "friends/page.html",
        query=context.text("q"),
        found=(await find_players(context)).players,
        friends=await friends(context) if is_member else None,
        privacy=await privacy(context) if is_member else None,
    )
