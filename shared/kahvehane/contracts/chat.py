"""Chat at a table."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from kahvehane.contracts import PlayerRequest, RequestId
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind

Phrase = Literal["good_game", "well_played", "good_luck", "thanks", "tea", "unlucky"]
"""The remarks that a line gives as `phrase`, with no text."""
Remark = Annotated[str, Meta(max_length=40)]
"""The name of a ready-made line: the site's own, or one from a game's `words.html`."""


class Say(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Either `text`, or a ready-made line, which each reader sees in their own language.

    `phrase` and `remark` name the same ready-made lines. Their `Line` has the Turkish words as its `text`.
    """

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

    @staticmethod
    def of(number: int, table: str, player: str, at: int, text: str, remark: str | None) -> "Line":
        for phrase in get_args(Phrase):
            if remark == phrase:
                return Line(number, table, player, at, "", phrase)
        return Line(number, table, player, at, text, None, remark)


class Chat(Struct, frozen=True):
    lines: list[Line]


class ChatQuery(Struct, frozen=True):
    table: str
    listener: str | None
    after: int


class ChatPost(Struct, frozen=True):
    id: str
    table: str
    text: str
    remark: str | None = None


POST_CHAT = Call("lobby.post_chat", PlayerRequest[ChatPost], Line, callers=["gateway"])
READ_CHAT = Call("lobby.read_chat", ChatQuery, Chat, callers=["gateway"])
CHAT_OF_PLAYER = Call("lobby.chat_of_player", PlayerRequest[int], Chat, callers=["gateway"])

MUTED = RefusalKind("muted", 403, "a moderator has muted this player")
