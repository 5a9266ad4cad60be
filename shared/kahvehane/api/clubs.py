"""Clubs."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from kahvehane.api import RequestId
from kahvehane.api.players import Player
from kahvehane.api.tables import Listing

MAX_CLUB_NAME_LENGTH = 40
MAX_MEMBERS = 1000
MAX_CLUBS = 20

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
