"""Friends, and who may see and challenge a player."""

from typing import Literal

from msgspec import Struct

from kahvehane.api.players import Player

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
