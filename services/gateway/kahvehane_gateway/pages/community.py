"""Friends and clubs."""

from aiohttp import web

from kahvehane.contracts.clubs import Member
from kahvehane_gateway.api import clubs, friends, tournaments
from kahvehane_gateway.context import RequestContext
from kahvehane_gateway.pages.rendering import render
from kahvehane_gateway.pages.tournaments import if_available

MEMBERS_ON_A_PAGE = 50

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
    club = await clubs.club_called(context, request.match_info["club"], invitation, context.text("q"))
    is_inside = context.is_moderator or club.my_role in ("admin", "member")
    events = await if_available(tournaments.tournaments_in(context, club.id)) if is_inside else []
    members = sorted(club.members, key=_order)
    offset = context.number("offset")
    next_offset = offset + MEMBERS_ON_A_PAGE
    return render(
        context,
        "community/club.html",
        club=club,
        tournaments=events,
        invitation=invitation,
        query=context.text("q"),
        members=members[offset:next_offset],
        is_inside=is_inside,
        is_paged=bool(context.text("q")) or len(members) > MEMBERS_ON_A_PAGE,
        offset=offset,
        next_offset=next_offset if next_offset < len(members) else None,
    )


def _order(member: Member) -> tuple[bool, bool]:
    return member.role != "applicant", not member.online
