"""Friends, blocks, and who may see and challenge a player."""

from typing import Literal

from msgspec import Struct

from kahvehane.contracts import Nothing, PlayerRequest, Search
from kahvehane.contracts.accounts import Player, Players
from kahvehane.contracts.inbox import NoticeKind
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind

MAX_BLOCKS = 500
MAX_FRIENDS = 500


class Friend(Struct, frozen=True):
    player: Player
    online: bool = False
    table: str | None = None
    """The live table at which they sit, if it is listed."""
    playing: bool = False
    """They sit at a live table, listed or private."""


class Friends(Struct, frozen=True):
    friends: list[Friend]
    """Those who are online come first."""
    asking_me: list[Player]
    asked_by_me: list[Player]


class Privacy(Struct, frozen=True, forbid_unknown_fields=True):
    appear_offline: bool = False
    challenges_from: Literal["anyone", "friends", "nobody"] = "anyone"


class FriendList(Struct, frozen=True):
    """The gateway knows who is online, and must not tell it of those in `hidden`."""

    friends: Friends
    hidden: set[str]


BLOCKS = Call("lobby.blocks", str, Players, callers=["gateway", "notify"])
BLOCK = Call("lobby.block", PlayerRequest[str], Nothing, callers=["gateway"])
UNBLOCK = Call("lobby.unblock", PlayerRequest[str], Nothing, callers=["gateway"])


FIND_PLAYERS = Call("lobby.find_players", Search, Players, callers=["gateway"])
FRIENDS = Call("lobby.friends", str, FriendList, callers=["gateway"])
BEFRIEND = Call("lobby.befriend", PlayerRequest[str], Nothing, callers=["gateway"])
UNFRIEND = Call("lobby.unfriend", PlayerRequest[str], Nothing, callers=["gateway"])
PRIVACY = Call("lobby.privacy", str, Privacy, callers=["gateway"])
SET_PRIVACY = Call("lobby.set_privacy", PlayerRequest[Privacy], Privacy, callers=["gateway"])

FRIEND_REQUEST = NoticeKind("friend_request", "person")

NO_CHALLENGES = RefusalKind("no_challenges", 403, "this player takes no challenges from you")
TOO_MANY_BLOCKS = RefusalKind("too_many_blocks", 429, f"a player may block {MAX_BLOCKS} others")
TOO_MANY_FRIENDS = RefusalKind(
    "too_many_friends", 429, f"a player may have {MAX_FRIENDS} friends and requests"
)
