"""People whom an organiser has entered by name alone. A name is its club's, or else its tournament's."""

from typing import Annotated

from msgspec import Meta, Struct

from kahvehane.contracts import MAX_TEXT_LENGTH, Nothing, PlayerRequest
from kahvehane.contracts.inbox import NoticeKind
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind

MAX_FULL_NAME_LENGTH = 40
MAX_NAMES = 2000
"""Of one club, or one tournament that is no club's."""
MAX_JOINED_NAMES = 200


class NamedPlayer(Struct, frozen=True):
    id: str
    name: str
    account: str | None = None
    """The player whom it has been joined to."""
    person: str = ""
    """Two ids that have been respelled to one name have the same: the lower of them."""


class NamedPlayers(Struct, frozen=True):
    names: list[NamedPlayer]


class Name(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]


class Naming(Struct, frozen=True):
    tournament: str
    names: list[str]
    entered: list[str]
    """The ids of those who must not be named again."""


class NameChange(Struct, frozen=True):
    """By one who may organise this tournament. With no `name`, it is taken away."""

    tournament: str
    player: str
    name: str | None
    others: list[str] = []
    """The tournament's other entrants."""


NAME_PLAYERS = Call("lobby.name_players", Naming, list[str], callers=["gateway"])
"""The id of each name. A name that the club has used before keeps its id."""
NAMED_PLAYERS = Call("lobby.named_players", list[str], list[NamedPlayer], callers=["gateway", "tournaments"])
NAMES_OF_ACCOUNT = Call("lobby.names_of_account", str, list[NamedPlayer], callers=["gateway"])
RENAME = Call("lobby.rename_named", NameChange, Nothing, callers=["gateway"])
JOIN_TO_ACCOUNT = Call("lobby.join_named", PlayerRequest[NameChange], Nothing, callers=["gateway"])
"""`name` is the account's id."""
DISOWN = Call("lobby.disown_named", PlayerRequest[str], Nothing, callers=["gateway"])

NAME_JOINED = NoticeKind("name_joined", "tournament")

NO_SUCH_NAME = RefusalKind("no_such_name", 404, "this tournament has no such name")
NAME_DOUBLED = RefusalKind("name_doubled", 409, "two players would have the same name")
NAME_ENTERED = RefusalKind("name_entered", 409, "the organiser has entered somebody under your name")
PLAYS_HERE_ALREADY = RefusalKind("plays_here_already", 409, "this account plays in the tournament too")
CANNOT_JOIN = RefusalKind(
    "cannot_join", 409, "a name can be joined to a member of its club, or else to the organiser or a friend"
)
TOO_MANY_NAMES = RefusalKind("too_many_names", 429, f"a club or a tournament may keep {MAX_NAMES} names")
