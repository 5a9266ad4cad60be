"""Clubs."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from kahvehane.contracts import Nothing, PlayerRequest, RequestId, Search
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.inbox import NoticeKind
from kahvehane.contracts.tables import Listing
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind

MAX_CLUB_NAME_LENGTH = 40
MAX_MEMBERS = 1000
MAX_CLUBS = 20
MAX_ANNOUNCEMENT_LENGTH = 1000
ANNOUNCEMENTS_KEPT = 20

Joining = Literal["open", "request", "invitation"]
Role = Literal["admin", "member", "applicant"]


class ClubDetails(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    description: str = ""
    joining: Joining = "request"


class NewClub(ClubDetails, frozen=True, kw_only=True):
    id: RequestId


class ClubSummary(Struct, frozen=True):
    id: str
    name: str
    description: str
    joining: Joining
    size: int
    my_role: Role | None
    hidden: bool = False
    """By a moderator."""


class Clubs(Struct, frozen=True):
    clubs: list[ClubSummary]


class Member(Struct, frozen=True):
    player: Player
    role: Role
    online: bool = False


class Club(ClubSummary, frozen=True):
    """Members and moderators are told the members and tables, and admins the applicants and invitation."""

    members: list[Member] = []
    tables: list[Listing] = []
    invitation: str | None = None


class JoinClub(Struct, frozen=True, forbid_unknown_fields=True):
    invitation: Annotated[str, Meta(max_length=64)] | None = None


class Appointment(Struct, frozen=True, forbid_unknown_fields=True):
    role: Literal["admin", "member"]


class ClubQuery(Struct, frozen=True):
    club: str
    asker: str | None
    invitation: str | None = None
    for_moderator: bool = False
    member: str = ""


class ClubView(Struct, frozen=True):
    club: Club
    hidden: set[str]
    is_inside: bool = False
    """The asker is a member or a moderator."""


class ClubEdit(Struct, frozen=True):
    club: str
    details: ClubDetails


class RoleChange(Struct, frozen=True):
    club: str
    player: str
    role: Role | None
    """None removes them."""


class InvitationChange(Struct, frozen=True):
    club: str
    invitation: str | None


class NewAnnouncement(Struct, frozen=True, forbid_unknown_fields=True):
    id: RequestId
    text: str


class Announcement(Struct, frozen=True):
    id: str
    author: str
    text: str
    at: int


class Announcements(Struct, frozen=True):
    announcements: list[Announcement]


class AnnouncementChange(Struct, frozen=True):
    club: str
    announcement: str
    text: str | None
    """None deletes it."""


class ClubStanding(Struct, frozen=True):
    """What a club is to one player."""

    is_private: bool
    role: Role | None
    is_closed: bool = False

    @property
    def is_member(self) -> bool:
        return self.role in ("admin", "member")


FIND_CLUBS = Call("lobby.find_clubs", Search, Clubs, callers=["gateway"])
CLUBS_OF = Call("lobby.clubs_of", str, list[str], callers=["gateway"])
"""The ids of those that this player is a member of."""
CLUB = Call("lobby.club", ClubQuery, ClubView, callers=["gateway"])
FOUND_CLUB = Call("lobby.found_club", PlayerRequest[NewClub], str, callers=["gateway"])
EDIT_CLUB = Call("lobby.edit_club", PlayerRequest[ClubEdit], Nothing, callers=["gateway"])
JOIN_CLUB = Call("lobby.join_club", ClubQuery, Nothing, callers=["gateway"])
CHANGE_ROLE = Call("lobby.change_role", PlayerRequest[RoleChange], Nothing, callers=["gateway"])
CHANGE_INVITATION = Call(
    "lobby.change_invitation", PlayerRequest[InvitationChange], Nothing, callers=["gateway"]
)
CLUB_OF_TABLE = Call("lobby.club_of_table", str, str, callers=["gateway"])
"""Empty if it is no club's."""
STANDING = Call("lobby.standing", ClubQuery, ClubStanding, callers=["gateway"])
ANNOUNCEMENTS = Call("lobby.announcements", str, list[Announcement], callers=["gateway"])
"""A club's, the latest first."""
ANNOUNCE = Call("lobby.announce", PlayerRequest[AnnouncementChange], Nothing, callers=["gateway"])

EXPELLED = NoticeKind("expelled", "club")
ANNOUNCED = NoticeKind("announcement", "club")

MEMBERS_ONLY = RefusalKind("members_only", 403, "this is for the club's members")
ADMINS_ONLY = RefusalKind("admins_only", 403, "this is for the club's admins")
NO_SUCH_CLUB = RefusalKind(
    "no_such_club", 404, "there is no club with this id, or its invitation link has been revoked"
)
CLUB_NAME_TAKEN = RefusalKind("club_name_taken", 409, "another club has this name")
CLUB_FULL = RefusalKind("club_full", 409, f"a club may have {MAX_MEMBERS} members, and as many applicants")
LAST_ADMIN = RefusalKind("last_admin", 409, "make another member an admin first")
NO_ADMIN = RefusalKind("no_admin", 409, "this club takes no members while its admins are banned")
TOO_MANY_CLUBS = RefusalKind("too_many_clubs", 429, f"a player may be in {MAX_CLUBS} clubs")
