"""A table, its review and its replay."""

from aiohttp import web
from msgspec import to_builtins

from kahvehane.table.placings import placings_at
from kahvehane_gateway import assets
from kahvehane_gateway.pages.rendering import render
from kahvehane_gateway.visit import Visit

routes = web.RouteTableDef()


@routes.get("/t/{table}")
async def table(request: web.Request) -> web.Response:
    visit = await Visit.identified(request)
    game = visit.table.game
    view = await visit.view()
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


@routes.get("/t/{table}/review")
async def review(request: web.Request) -> web.Response:
    visit = await Visit.identified(request)
    if visit.table.game != "tavla":
        raise web.HTTPNotFound
    view = await visit.view()
    people = await visit.players(seat.player for seat in view.table.seats)
    return render(visit, "tavla/review.html", table=view.table, seat=view.seat, people=people)


@routes.get("/t/{table}/replay")
async def replay(request: web.Request) -> web.Response:
    visit = await Visit.identified(request)
    game, view = visit.table.game, await visit.view()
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
