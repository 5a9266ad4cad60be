"""Clubs and their members."""

import hashlib
import secrets

from msgspec.structs import replace

from kahvehane.contracts import Nothing, Search, clubs
from kahvehane.contracts.clubs import (
    AnnouncementChange,
    Announcements,
    Appointment,
    Club,
    ClubDetails,
    ClubEdit,
    ClubQuery,
    Clubs,
    InvitationChange,
    JoinClub,
    NewAnnouncement,
    NewClub,
    RoleChange,
)
from kahvehane.contracts.tables import CLUB_TABLES
from kahvehane.plugins.web import Rate
from kahvehane_gateway.http.club_tables import shut_out_of_club
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints

_TELLS_EVERY_MEMBER = Rate(burst=30, per_second=0.1)
_NOTIFIES_EVERY_MEMBER = Rate(burst=10, per_second=1 / 600)
_ANNOUNCEMENT_BYTES = 16_000

api = Endpoints("clubs", {"club": {"type": "string", "pattern": "^[0-9a-f]+$"}})


@api("GET", "/clubs", query=("q",))
async def find_clubs(context: RequestContext) -> Clubs:
    """Yours, and then the largest that anyone may find, whose names hold `q`."""
    return await context.ask(clubs.FIND_CLUBS, Search(context.text("q"), context.visitor_id))


@api("POST", "/clubs", status=201, rate=_TELLS_EVERY_MEMBER)
async def found_club(context: RequestContext, body: NewClub) -> Club:
    """Found a club, and become its admin. The same `id` gives the same club."""
    return await club_called(context, await context.ask_as_player(clubs.FOUND_CLUB, body))


@api("GET", "/clubs/{club}", query=("invitation",))
async def club(context: RequestContext) -> Club:
    """A club, as you or the holder of `invitation` may see it."""
    return await club_called(context, club_in_path(context), context.text("invitation"))


@api("PUT", "/clubs/{club}", rate=_TELLS_EVERY_MEMBER)
async def edit_club(context: RequestContext, body: ClubDetails) -> Club:
    """An admin changes the club's name, description or way of joining."""
    await context.ask_as_player(clubs.EDIT_CLUB, ClubEdit(club_in_path(context), body))
    return await club(context)


@api("POST", "/clubs/{club}/invitation", rate=_TELLS_EVERY_MEMBER)
async def renew_invitation(context: RequestContext) -> Club:
    """Make the club's link, /c/{club}/{invitation}. The one before it stops working."""
    change = InvitationChange(club_in_path(context), secrets.token_hex(12))
    await context.ask_as_player(clubs.CHANGE_INVITATION, change)
    return await club(context)


@api("DELETE", "/clubs/{club}/invitation", rate=_TELLS_EVERY_MEMBER)
async def revoke_invitation(context: RequestContext) -> Nothing:
    """Revoke the club's invitation link."""
    return await context.ask_as_player(clubs.CHANGE_INVITATION, InvitationChange(club_in_path(context), None))


@api("POST", "/clubs/{club}/members", rate=_TELLS_EVERY_MEMBER)
async def join_club(context: RequestContext, body: JoinClub) -> Club:
    """Join a club, or become an `applicant` to it."""
    await context.ask(clubs.JOIN_CLUB, ClubQuery(club_in_path(context), context.me.id, body.invitation))
    return await club(context)


@api("PUT", "/clubs/{club}/members/{player}")
async def appoint(context: RequestContext, body: Appointment) -> Nothing:
    """An admin lets an applicant in, or changes a member's role."""
    change = RoleChange(club_in_path(context), (await context.named_player()).id, body.role)
    return await context.ask_as_player(clubs.CHANGE_ROLE, change)


@api("DELETE", "/clubs/{club}/members/{player}")
async def remove_member(context: RequestContext) -> Nothing:
    """Leave; or as an admin, remove a member or refuse an applicant."""
    change = RoleChange(club_in_path(context), (await context.named_player()).id, None)
    return await context.ask_as_player(clubs.CHANGE_ROLE, change)


@api("GET", "/clubs/{club}/announcements", anyone=False)
async def announcements(context: RequestContext) -> Announcements:
    """For its members: the club's last 20 announcements, the latest first."""
    club_id = club_in_path(context)
    standing = await context.ask(clubs.STANDING, ClubQuery(club_id, context.visitor_id))
    if not (standing.is_member or context.is_moderator):
        raise shut_out_of_club(context)
    return Announcements(await context.ask(clubs.ANNOUNCEMENTS, club_id))


@api(
    "POST",
    "/clubs/{club}/announcements",
    status=201,
    max_bytes=_ANNOUNCEMENT_BYTES,
    rate=_NOTIFIES_EVERY_MEMBER,
)
async def announce(context: RequestContext, body: NewAnnouncement) -> Announcements:
    """An admin posts an announcement, and every member is told. The same `id` posts it once."""
    club_id = club_in_path(context)
    announcement = hashlib.sha256(f"{club_id}|{context.me.id}|{body.id}".encode()).hexdigest()[:16]
    await context.ask_as_player(clubs.ANNOUNCE, AnnouncementChange(club_id, announcement, body.text))
    return await announcements(context)


@api("DELETE", "/clubs/{club}/announcements/{id}")
async def delete_announcement(context: RequestContext) -> Nothing:
    """An admin deletes an announcement."""
    change = AnnouncementChange(club_in_path(context), context.path_part("id"), None)
    return await context.ask_as_player(clubs.ANNOUNCE, change)


async def club_called(context: RequestContext, club_id: str, invitation: str = "", member: str = "") -> Club:
    """With `member`, only those whose names hold it are listed."""
    if not (club_id.isascii() and club_id.isalnum()):
        raise clubs.NO_SUCH_CLUB()
    query = ClubQuery(club_id, context.visitor_id, invitation, context.is_moderator, member)
    view = await context.ask(clubs.CLUB, query)
    online = context.app.presence.among({member.player.id for member in view.club.members} - view.hidden)
    members = [replace(member, online=member.player.id in online) for member in view.club.members]
    tables = (await context.ask_as_player(CLUB_TABLES, club_id)).tables if view.is_inside else []
    return replace(view.club, members=members, tables=tables)


def club_in_path(context: RequestContext) -> str:
    club_id = context.request.match_info["club"]
    if not (club_id.isascii() and club_id.isalnum()):
        raise clubs.NO_SUCH_CLUB()
    return club_id
