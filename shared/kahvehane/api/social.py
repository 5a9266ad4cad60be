"""Chat and reports."""

from typing import Literal

from msgspec import Struct

from kahvehane.api import RequestId

Phrase = Literal["good_game", "well_played", "good_luck", "thanks", "tea", "unlucky"]


class Say(Struct, frozen=True, forbid_unknown_fields=True):
    """Either `text`, or a `phrase`, which each reader sees in their own language."""

    id: RequestId
    text: str = ""
    phrase: Phrase | None = None


class Line(Struct, frozen=True):
    number: int
    table: str
    player: str
    at: int
    text: str
    phrase: Phrase | None


class Chat(Struct, frozen=True):
    lines: list[Line]


class Complaint(Struct, frozen=True, forbid_unknown_fields=True):
    player: str
    reason: str
    table: str | None = None
