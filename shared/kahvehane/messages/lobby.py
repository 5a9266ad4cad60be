"""Calls that the lobby service answers."""

from datetime import date
from typing import Any, Generic, TypeVar

from msgspec import Struct, field

from kahvehane.api import Nothing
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
from kahvehane.api.social import Chat, Complaint, Line, Say
from kahvehane.api.tables import OpenTable, OpenTables, Seek, Seeking
from kahvehane.calls import Call
from kahvehane.messages import PlayerRequest
from kahvehane.messages.referee import SeatRequest
from kahvehane.refusal import Refusal
from kahvehane.timeline import SocketEvent

T = TypeVar("T")
THIS_MACHINE = "loopback"
"""The address of a request from the gateway's own machine."""


class PasswordRequest(Struct, Generic[T], frozen=True):
    """A request that checks or sets a password. The gateway makes the new secrets, so copies agree."""

    body: T = field(name="wish")  # as the first release's replicas call it
    player: str | None
    address: str
    token: str
    recovery_code: str
    invitation: str | None = None
    """For a registration that needs one."""


class TokenHolder(Struct, frozen=True):
    player: Player
    ban: Refusal | None
    is_moderator: bool = False


class NamedToken(Struct, frozen=True):
    name: str
    token: str
    session: str = ""
    """The token that the asker came with, if the new one depends on it."""
    address: str = ""


class SealedAnswer(Struct, frozen=True):
    """The gateway's answer to a request that had an `Idempotency-Key`. The lobby cannot read it."""

    lookup: bytes
    sealed: bytes


class ChatQuery(Struct, frozen=True):
    table: str
    listener: str | None
    after: int


class ChatPost(Struct, frozen=True):
    table: str
    say: Say


class SocketReport(Struct, frozen=True):
    """It also tells that this gateway is still alive."""

    gateway: str
    events: list[SocketEvent]


CREATE_GUEST = Call("lobby.enter", NamedToken, Player)
RENAME = Call("lobby.rename", PlayerRequest[str], Player)
AUTHENTICATE = Call("lobby.who_holds", str, TokenHolder)
PLAYERS = Call("lobby.players", list[str], list[Player])
PLAYER_CALLED = Call("lobby.player_called", str, Player)
REGISTERED_AT = Call("lobby.registered_at", list[str], dict[str, int])
BOT_SINCE = Call("lobby.bot_since", list[str], dict[str, int])
CHOOSE_AVATAR = Call("lobby.choose_avatar", PlayerRequest[str], Player)
DECLARE_BOT = Call("lobby.declare_bot", str, Player)

REGISTER = Call("lobby.register", PasswordRequest[Credentials], Player)
SIGN_IN = Call("lobby.sign_in", PasswordRequest[Credentials], Player)
RECOVER = Call("lobby.recover", PasswordRequest[Recovery], Player)
CHANGE_PASSWORD = Call("lobby.change_password", PasswordRequest[PasswordChange], Player)
RENEW_RECOVERY_CODE = Call("lobby.renew_recovery_code", PasswordRequest[Confirmation], Nothing)
CONFIRM = Call("lobby.confirm", PasswordRequest[Confirmation], Nothing)
ERASE = Call("lobby.erase", str, Nothing)
OFF_THE_BOARDS = Call("lobby.erased_since", date, list[str])
"""Banned players, bots, and whoever was erased on this day or later."""
ACCOUNT_DATA = Call("lobby.account_data", str, dict[str, Any])

SIGN_OUT = Call("lobby.sign_out", PlayerRequest[str], Nothing)
SIGN_OUT_EVERYWHERE = Call("lobby.sign_out_everywhere", str, Nothing)
TOKENS = Call("lobby.tokens", str, Tokens)
ISSUE_TOKEN = Call("lobby.issue_token", PlayerRequest[NamedToken], Token)
REVOKE_TOKEN = Call("lobby.revoke_token", PlayerRequest[str], Nothing)

FIND_ANSWER = Call("lobby.find_answer", bytes, bytes)
"""Empty if none is saved."""
SAVE_ANSWER = Call("lobby.save_answer", SealedAnswer, Nothing)

HOST = Call("lobby.host", PlayerRequest[OpenTable], View)
JOIN = Call("lobby.join", SeatRequest, View)
REMATCH = Call("lobby.rematch", SeatRequest, View)
OPEN_TABLES = Call("lobby.open_tables", str, OpenTables)
"""As a player sees them, or with "" a stranger."""
SEEK = Call("lobby.seek", PlayerRequest[Seek], Seeking)
STOP_SEEKING = Call("lobby.stop_seeking", str, Seeking)
CANCEL_SEEK = Call("lobby.cancel_seek", PlayerRequest[str], Seeking)

POST_CHAT = Call("lobby.say", PlayerRequest[ChatPost], Line)
READ_CHAT = Call("lobby.hear", ChatQuery, Chat)
CHAT_OF_PLAYER = Call("lobby.said_by", PlayerRequest[int], Chat)
BLOCKS = Call("lobby.blocks", str, Players)
BLOCK = Call("lobby.block", PlayerRequest[str], Nothing)
UNBLOCK = Call("lobby.unblock", PlayerRequest[str], Nothing)
REPORT_PLAYER = Call("lobby.complain", PlayerRequest[Complaint], Nothing)

REPORT_SOCKETS = Call("lobby.report_sockets", SocketReport, Nothing)
SOCKET_EVENTS = Call("lobby.socket_events", str, list[SocketEvent])
