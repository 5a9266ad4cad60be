"""A room's page."""

from aiohttp import web

from kahvehane.config import installed
from kahvehane.config.settings import game_settings
from kahvehane_gateway.features.rooms.api import room_called
from kahvehane_gateway.http.base_path import with_base
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render

pages = Pages()


@pages("/r/{room}")
@pages("/r/{room}/{key:[0-9a-f]+}")
async def room_page(context: RequestContext) -> web.Response:
    """A member's address bar always has the link that works, since that is what they will pass on."""
    key = context.request.match_info.get("key", "")
    room = await room_called(context, context.path_part("room"), key)
    is_member = any(each.player.id == context.visitor_id for each in room.members)
    if is_member and key != room.key:
        raise web.HTTPFound(with_base(f"/r/{room.id}/{room.key}"))
    game = installed.game(room.game)
    setup = game.setup(room.options, game_settings(game), None)
    return render(context, "rooms/page.html", room=room, setup=setup, is_member=is_member, key=key)
