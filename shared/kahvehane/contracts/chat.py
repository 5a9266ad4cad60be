"""Chat at a table."""

from typing import Literal

from msgspec import Struct

from kahvehane.contracts import PlayerRequest, RequestId
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind

Phrase = Literal["good_game", "well_played", "good_luck", "thanks", "tea", "unlucky"]
"""It cannot grow, because the first release's client refuses a phrase that it does not know."""
Remark = Literal[
    "order_tea",
    "order_coffee",
    "order_soda",
    "beginners_luck",
    "cold_tea",
    "come_back",
    "come_on_bones",
    "no_fixing",
    "smell_a_mars",
    "bad_tiles",
    "no_stealing",
    "one_away",
]


class Say(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One of `text`, `phrase` and `remark`. Each reader sees the last two in their own language."""

    id: RequestId
    text: str = ""
    phrase: Phrase | None = None
    remark: Remark | None = None


class Line(Struct, frozen=True):
    number: int
    table: str
    player: str
    at: int
    text: str
    phrase: Phrase | None
    remark: str | None = None
    """With one, `text` has its Turkish words, for a reader that does not know it."""


class Chat(Struct, frozen=True):
    lines: list[Line]


class ChatQuery(Struct, frozen=True):
    table: str
    listener: str | None
    after: int


class ChatPost(Struct, frozen=True):
    table: str
    say: Say


POST_CHAT = Call("lobby.post_chat", PlayerRequest[ChatPost], Line, callers=["gateway"])
READ_CHAT = Call("lobby.read_chat", ChatQuery, Chat, callers=["gateway"])
CHAT_OF_PLAYER = Call("lobby.chat_of_player", PlayerRequest[int], Chat, callers=["gateway"])

MUTED = RefusalKind("muted", 403, "a moderator has muted this player")
