"""A table, its replay, and the pages that its game adds."""

from aiohttp import web
from msgspec import to_builtins

from kahvehane.plugins.web import web_parts
from kahvehane_gateway.features.rewards.api import annulled_among
from kahvehane_gateway.http import assets
from kahvehane_gateway.http.base_path import with_base
from kahvehane_gateway.http.content_policy import HEADER, content_policy
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import has_template, render

pages = Pages()


@pages("/t/{table}")
async def table(context: RequestContext) -> web.Response:
    game = context.table.game
    view = await context.view()
    _require_page(game, "table")
    table = view.table
    # A browser cannot see why a socket was refused.
    context.app.sockets.require_room(context.socket_use(table.id, view.seat))
    people = await context.players([*(seat.player for seat in table.seats), *table.invited])
    page = {
        "table": table.id,
        "me": context.visitor_id,
        "people": to_builtins(people),
        "publicUrl": context.app.settings.public_url.rstrip("/"),
        "computerPace": 1000 * context.app.settings.bot_pace_seconds,
    }
    guide = f"{game}/guide.html"
    is_guided = "guide" in context.request.query and table.setup.practice and view.seat is not None
    response = render(
        context,
        f"{game}/table.html",
        game=game,
        table=table,
        setup=table.setup,
        people=people,
        placings=to_builtins(view.placings),
        page=page,
        scripts=assets.imported_by(f"{game}/table.js"),
        guide=guide if is_guided and has_template(guide) else None,
    )
    response.headers[HEADER] = content_policy()  # a table has none of the operator's files
    return response


@pages("/t/{table}/replay")
async def replay(context: RequestContext) -> web.Response:
    game = context.table.game
    view = await context.view()
    _require_page(game, "replay")
    if not view.table.outcome:
        raise web.HTTPFound(with_base(f"/t/{view.table.id}"))
    people = await context.players(seat.player for seat in view.table.seats)
    return render(
        context,
        f"{game}/replay.html",
        game=game,
        table=view.table,
        seat=view.seat,
        is_annulled=bool(await annulled_among(context, [view.table.id])),
        people=people,
        placings=to_builtins(view.placings),
    )


@pages("/t/{table}/{page}")
async def games_own_page(context: RequestContext) -> web.Response:
    part = web_parts().get(context.table.game)
    make_page = part.table_pages.get(context.request.match_info["page"]) if part else None
    if not make_page:
        raise web.HTTPNotFound
    page = await make_page(context)
    return render(context, page.template, **page.values)


def _require_page(game: str, page: str) -> None:
    if not has_template(f"{game}/{page}.html"):
        raise web.HTTPNotFound
