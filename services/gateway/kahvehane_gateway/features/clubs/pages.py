"""The list of clubs, and a club's page."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from aiohttp import web

from kahvehane.contracts.clubs import ANNOUNCEMENTS, Member
from kahvehane.contracts.seasons import SEASONS, SeasonRules
from kahvehane_gateway.features.clubs.api import club_called, find_clubs
from kahvehane_gateway.features.tournaments.api import if_available, tournaments_in
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render

MEMBERS_ON_A_PAGE = 50
_USUAL_SEASON = timedelta(days=182)

pages = Pages()


@pages("/clubs")
async def clubs_page(context: RequestContext) -> web.Response:
    found = await find_clubs(context)
    return render(context, "clubs/list.html", query=context.text("q"), clubs=found.clubs)


@pages("/c/{club}")
@pages("/c/{club}/{invitation:[0-9a-f]+}")
async def club_page(context: RequestContext) -> web.Response:
    invitation = context.request.match_info.get("invitation", "")
    club = await club_called(context, context.request.match_info["club"], invitation, context.text("q"))
    is_inside = context.is_moderator or club.my_role in ("admin", "member")
    events = await if_available(tournaments_in(context, club.id)) if is_inside else []
    members = sorted(club.members, key=_order)
    offset = context.number("offset")
    next_offset = offset + MEMBERS_ON_A_PAGE
    today = datetime.now(ZoneInfo(context.app.settings.timezone)).date()
    return render(
        context,
        "clubs/page.html",
        club=club,
        tournaments=events,
        announcements=await context.ask(ANNOUNCEMENTS, club.id) if is_inside else [],
        seasons=await context.ask(SEASONS, club.id) if is_inside else [],
        today=today,
        usual_season=SeasonRules("", today, today + _USUAL_SEASON),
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
