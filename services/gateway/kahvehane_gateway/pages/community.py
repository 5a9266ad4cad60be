"""Friends and clubs."""

from aiohttp import web

from kahvehane.messages.tournaments import LIST, ListQuery
from kahvehane_gateway.api import clubs, friends
from kahvehane_gateway.context import RequestContext
from kahvehane_gateway.pages.rendering import render
from kahvehane_gateway.pages.tournaments import if_available

routes = web.RouteTableDef()


@routes.get("/friends")
async def friends_page(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request)
    is_member = context.visitor and context.visitor.registered
    return render(
        context,
        "community/friends.html",
        query=context.text("q"),
        found=(await friends.find_players(context)).players,
        friends=await friends.friends(context) if is_member else None,
        privacy=await friends.privacy(context) if is_member else None,
    )


@routes.get("/clubs")
async def clubs_page(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request)
    found = await clubs.find_clubs(context)
    return render(context, "community/clubs.html", query=context.text("q"), clubs=found.clubs)


@routes.get("/c/{club}")
@routes.get("/c/{club}/{invitation:[0-9a-f]+}")
async def club_page(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request)
    invitation = request.match_info.get("invitation", "")
    club = await clubs.club_called(context, request.match_info["club"], invitation)
    events = await if_available(context, LIST, ListQuery(context.visitor_id, club.id)) if club.members else []
    return render(context, "community/club.html", club=club, tournaments=events, invitation=invitation)
