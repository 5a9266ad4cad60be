"""A table, its replay, and the pages that its game adds."""

from aiohttp import web
from msgspec import to_builtins

from kahvehane import installed
from kahvehane.table.placings import placings_at
from kahvehane_gateway import assets
from kahvehane_gateway.pages.rendering import has_template, render
from kahvehane_gateway.visit import Visit

routes = web.RouteTableDef()


@routes.get("/t/{table}")
async def table(request: web.Request) -> web.Response:
    visit = await Visit.identified(request)
    game = visit.table.game
    view = await visit.view()
    _require_page(game, "table")
    table = view.table
    # A browser cannot see why a socket was refused.
    visit.house.sockets.require_room(visit.socket_use(table.id, view.seat))
    page = {
        "table": table.id,
        "me": visit.visitor_id,
        "people": {
            key: {"name": each.name, "registered": each.registered}
            for key, each in (
                await visit.players([*(seat.player for seat in table.seats), *table.invited])
            ).items()
        },
        "publicUrl": visit.house.settings.public_url.rstrip("/"),
    }
    scripts = assets.imported_by(f"{game}/table.js")
    return render(visit, f"{game}/table.html", game=game, setup=table.setup, page=page, scripts=scripts)


@routes.get("/t/{table}/replay")
async def replay(request: web.Request) -> web.Response:
    visit = await Visit.identified(request)
    game, view = visit.table.game, await visit.view()
    _require_page(game, "replay")
    if not view.table.outcome:
        raise web.HTTPFound(f"/t/{view.table.id}")
    people = await visit.players(seat.player for seat in view.table.seats)
    placings = to_builtins(placings_at(view.table))
    return render(
        visit,
        f"{game}/replay.html",
        game=game,
        table=view.table,
        seat=view.seat,
        people=people,
        placings=placings,
    )


@routes.get("/t/{table}/{page}")
async def games_own_page(request: web.Request) -> web.Response:
    visit = await Visit.identified(request)
    part = installed.web_parts().get(visit.table.game)
    make_page = part.table_pages.get(request.match_info["page"]) if part else None
    if not make_page:
        raise web.HTTPNotFound
    page = await make_page(visit)
    return render(visit, page.template, **page.values)


def _require_page(game: str, page: str) -> None:
    if not has_template(f"{game}/{page}.html"):
        raise web.HTTPNotFound
