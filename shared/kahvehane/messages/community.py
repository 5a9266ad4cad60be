"""Calls about friends and clubs, which the lobby service answers."""

from msgspec import Struct

from kahvehane.api import Nothing
from kahvehane.api.clubs import Club, ClubDetails, Clubs, NewClub, Role
from kahvehane.api.friends import Friends, Privacy
from kahvehane.api.players import Players
from kahvehane.calls import Call
from kahvehane.messages import PlayerRequest


class Search(Struct, frozen=True):
    text: str
    asker: str | None
    with_banned: bool = False


class FriendList(Struct, frozen=True):
    """The gateway knows who is online, and must not tell it of those in `hidden`."""

    friends: Friends
    hidden: set[str]


class ClubQuery(Struct, frozen=True):
    club: str
    asker: str | None
    invitation: str | None = None


class ClubView(Struct, frozen=True):
    club: Club
    hidden: set[str]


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


FIND_PLAYERS = Call("lobby.find_players", Search, Players)
FRIENDS = Call("lobby.friends", str, FriendList)
BEFRIEND = Call("lobby.befriend", PlayerRequest[str], Nothing)
UNFRIEND = Call("lobby.unfriend", PlayerRequest[str], Nothing)
PRIVACY = Call("lobby.privacy", str, Privacy)
SET_PRIVACY = Call("lobby.set_privacy", PlayerRequest[Privacy], Privacy)

FIND_CLUBS = Call("lobby.find_clubs", Search, Clubs)
CLUB = Call("lobby.club", ClubQuery, ClubView)
FOUND_CLUB = Call("lobby.found_club", PlayerRequest[NewClub], str)
EDIT_CLUB = Call("lobby.edit_club", PlayerRequest[ClubEdit], Nothing)
JOIN_CLUB = Call("lobby.join_club", ClubQuery, Nothing)
CHANGE_ROLE = Call("lobby.change_role", PlayerRequest[RoleChange], Nothing)
CHANGE_INVITATION = Call("lobby.change_invitation", PlayerRequest[InvitationChange], Nothing)
