"""Calls about friends, clubs, and the words of tournaments, which the lobby service answers."""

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
    for_moderator: bool = False
    """Banned players and private clubs are found too."""


class FriendList(Struct, frozen=True):
    """The gateway knows who is online, and must not tell it of those in `hidden`."""

    friends: Friends
    hidden: set[str]


class ClubQuery(Struct, frozen=True):
    club: str
    asker: str | None
    invitation: str | None = None
    for_moderator: bool = False
    member: str = ""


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


class ClubStanding(Struct, frozen=True):
    """What a club is to one player."""

    is_private: bool
    role: Role | None
    is_closed: bool = False

    @property
    def is_member(self) -> bool:
        return self.role in ("admin", "member")


class ActReason(Struct, frozen=True):
    """Why an organiser did something. `act` is its key in the tournament."""

    act: str
    text: str
    author: str | None
    about: str | None = None


class TournamentNote(Struct, frozen=True):
    """What the lobby is to know of a tournament. A name that it has already is kept."""

    tournament: str
    organiser: str | None
    club: str | None
    name: str
    reasons: list[ActReason] = []
    tables: list[str] = []
    entrants: list[str] = []
    """Any who is not in its club is withdrawn."""


class TournamentQuery(Struct, frozen=True):
    clubs: dict[str, str | None]
    """Each tournament, with its club."""
    asker: str | None
    with_reasons: bool = False


class TournamentDetails(Struct, frozen=True):
    """The part of a tournament that is not in its log."""

    name: str
    hidden: bool
    television: str | None
    standing: ClubStanding | None
    """None if it is no club's."""
    reasons: dict[str, str]


class TelevisionChange(Struct, frozen=True):
    tournament: str
    key: str | None


FIND_PLAYERS = Call("lobby.find_players", Search, Players, callers=["gateway"])
FRIENDS = Call("lobby.friends", str, FriendList, callers=["gateway"])
BEFRIEND = Call("lobby.befriend", PlayerRequest[str], Nothing, callers=["gateway"])
UNFRIEND = Call("lobby.unfriend", PlayerRequest[str], Nothing, callers=["gateway"])
PRIVACY = Call("lobby.privacy", str, Privacy, callers=["gateway"])
SET_PRIVACY = Call("lobby.set_privacy", PlayerRequest[Privacy], Privacy, callers=["gateway"])

FIND_CLUBS = Call("lobby.find_clubs", Search, Clubs, callers=["gateway"])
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

NOTE_TOURNAMENT = Call("lobby.note_tournament", TournamentNote, Nothing, callers=["tournaments"])
TOURNAMENT_DETAILS = Call(
    "lobby.tournament_details", TournamentQuery, dict[str, TournamentDetails], callers=["gateway"]
)
CHANGE_TELEVISION = Call(
    "lobby.change_television", PlayerRequest[TelevisionChange], Nothing, callers=["gateway"]
)
