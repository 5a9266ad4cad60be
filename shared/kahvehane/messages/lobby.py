from datetime import date
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from kahvehane.api import Nothing
from kahvehane.api.company import Chat, Complaint, Line, Say
from kahvehane.api.frames import View
from kahvehane.api.players import (
    Confirmation,
    Credentials,
    PasswordChange,
    Player,
    Players,
    Recovery,
    Token,
    Tokens,
)
from kahvehane.api.tables import OpenTable, OpenTables, Seek, Seeking
from kahvehane.calls import Call
from kahvehane.messages import By
from kahvehane.messages.referee import Sit
from kahvehane.refusal import Refusal

T = TypeVar("T")


class Knock(Struct, Generic[T], frozen=True):
    """A wish that turns on a password. The gateway makes the new secrets, so a repeat makes no others."""

    wish: T
    player: str | None
    address: str
    token: str
    recovery_code: str


class Holder(Struct, frozen=True):
    player: Player
    ban: Refusal | None


class Keyed(Struct, frozen=True):
    name: str
    token: str
    session: str = ""
    """The token that the asker came with, if the new one depends on it."""


class SealedAnswer(Struct, frozen=True):
    """The gateway's answer to a request that had an `Idempotency-Key`. The lobby cannot read it."""

    lookup: bytes
    sealed: bytes


class Hearing(Struct, frozen=True):
    table: str
    listener: str | None
    after: int


class Saying(Struct, frozen=True):
    table: str
    say: Say


class Report(Struct, frozen=True):
    number: int
    at: int
    reporter: Player
    accused: Player
    table: str | None
    reason: str
    lines: list[str]


class Sanction(Struct, frozen=True):
    player: str
    """An id, or a registered name."""
    measure: Literal["mute", "ban", "pardon"]
    days: float | None


ENTER = Call("lobby.enter", Keyed, Player)
RENAME = Call("lobby.rename", By[str], Player)
WHO_HOLDS = Call("lobby.who_holds", str, Holder)
PLAYERS = Call("lobby.players", list[str], list[Player])
REGISTERED_AT = Call("lobby.registered_at", list[str], dict[str, int])

REGISTER = Call("lobby.register", Knock[Credentials], Player)
SIGN_IN = Call("lobby.sign_in", Knock[Credentials], Player)
RECOVER = Call("lobby.recover", Knock[Recovery], Player)
CHANGE_PASSWORD = Call("lobby.change_password", Knock[PasswordChange], Player)
RENEW_RECOVERY_CODE = Call("lobby.renew_recovery_code", Knock[Confirmation], Nothing)
CONFIRM = Call("lobby.confirm", Knock[Confirmation], Nothing)
ERASE = Call("lobby.erase", str, Nothing)
ERASED_SINCE = Call("lobby.erased_since", date, list[str])
ACCOUNT_DATA = Call("lobby.account_data", str, dict[str, Any])

SIGN_OUT = Call("lobby.sign_out", By[str], Nothing)
SIGN_OUT_EVERYWHERE = Call("lobby.sign_out_everywhere", str, Nothing)
TOKENS = Call("lobby.tokens", str, Tokens)
ISSUE_TOKEN = Call("lobby.issue_token", By[Keyed], Token)
REVOKE_TOKEN = Call("lobby.revoke_token", By[str], Nothing)

FIND_ANSWER = Call("lobby.find_answer", bytes, bytes)
"""Empty if none is saved."""
SAVE_ANSWER = Call("lobby.save_answer", SealedAnswer, Nothing)

HOST = Call("lobby.host", By[OpenTable], View)
JOIN = Call("lobby.join", Sit, View)
REMATCH = Call("lobby.rematch", Sit, View)
OPEN_TABLES = Call("lobby.open_tables", str, OpenTables)
"""As a player sees them, or with "" a stranger."""
SEEK = Call("lobby.seek", By[Seek], Seeking)
STOP_SEEKING = Call("lobby.stop_seeking", str, Seeking)
CANCEL_SEEK = Call("lobby.cancel_seek", By[str], Seeking)

SAY = Call("lobby.say", By[Saying], Line)
HEAR = Call("lobby.hear", Hearing, Chat)
SAID_BY = Call("lobby.said_by", By[int], Chat)
BLOCKS = Call("lobby.blocks", str, Players)
BLOCK = Call("lobby.block", By[str], Nothing)
UNBLOCK = Call("lobby.unblock", By[str], Nothing)
COMPLAIN = Call("lobby.complain", By[Complaint], Nothing)
REPORTS = Call("lobby.reports", int, list[Report])
"""The next few open ones, after this number."""
SANCTION = Call("lobby.sanction", Sanction, Player)
