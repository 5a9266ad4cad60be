"""Calls that the lobby service answers."""

from datetime import date
from typing import Any, Generic, TypeVar

from msgspec import Struct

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

    body: T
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


CREATE_GUEST = Call("lobby.create_guest", NamedToken, Player, callers=["gateway"])
RENAME = Call("lobby.rename", PlayerRequest[str], Player, callers=["gateway"])
AUTHENTICATE = Call("lobby.authenticate", str, TokenHolder, callers=["gateway"])
PLAYERS = Call("lobby.players", list[str], list[Player], callers=["bots", "gateway", "notify", "projections"])
PLAYER_CALLED = Call("lobby.player_called", str, Player, callers=["gateway"])
REGISTERED_AT = Call("lobby.registered_at", list[str], dict[str, int], callers=["projections"])
BOT_SINCE = Call("lobby.bot_since", list[str], dict[str, int], callers=["projections"])
CHOOSE_AVATAR = Call("lobby.choose_avatar", PlayerRequest[str], Player, callers=["gateway"])
DECLARE_BOT = Call("lobby.declare_bot", str, Player, callers=["gateway"])

REGISTER = Call("lobby.register", PasswordRequest[Credentials], Player, callers=["gateway"])
SIGN_IN = Call("lobby.sign_in", PasswordRequest[Credentials], Player, callers=["gateway"])
RECOVER = Call("lobby.recover", PasswordRequest[Recovery], Player, callers=["gateway"])
CHANGE_PASSWORD = Call("lobby.change_password", PasswordRequest[PasswordChange], Player, callers=["gateway"])
RENEW_RECOVERY_CODE = Call(
    "lobby.renew_recovery_code", PasswordRequest[Confirmation], Nothing, callers=["gateway"]
)
CONFIRM = Call("lobby.confirm", PasswordRequest[Confirmation], Nothing, callers=["gateway"])
ERASE = Call("lobby.erase", str, Nothing, callers=["gateway"])
OFF_THE_BOARDS = Call("lobby.off_the_boards", date, list[str], callers=["gateway"])
"""Banned players, bots, and whoever was erased on this day or later."""
ACCOUNT_DATA = Call("lobby.account_data", str, dict[str, Any], callers=["gateway"])

SIGN_OUT = Call("lobby.sign_out", PlayerRequest[str], Nothing, callers=["gateway"])
SIGN_OUT_EVERYWHERE = Call("lobby.sign_out_everywhere", str, Nothing, callers=["gateway"])
TOKENS = Call("lobby.tokens", str, Tokens, callers=["gateway"])
ISSUE_TOKEN = Call("lobby.issue_token", PlayerRequest[NamedToken], Token, callers=["gateway"])
REVOKE_TOKEN = Call("lobby.revoke_token", PlayerRequest[str], Nothing, callers=["gateway"])

FIND_ANSWER = Call("lobby.find_answer", bytes, bytes, callers=["gateway"])
"""Empty if none is saved."""
SAVE_ANSWER = Call("lobby.save_answer", SealedAnswer, Nothing, callers=["gateway"])

HOST = Call("lobby.host", PlayerRequest[OpenTable], View, callers=["gateway"])
JOIN = Call("lobby.join", SeatRequest, View, callers=["gateway"])
REMATCH = Call("lobby.rematch", SeatRequest, View, callers=["gateway"])
OPEN_TABLES = Call("lobby.open_tables", str, OpenTables, callers=["gateway"])
"""As a player sees them, or with "" a stranger."""
SEEK = Call("lobby.seek", PlayerRequest[Seek], Seeking, callers=["gateway"])
STOP_SEEKING = Call("lobby.stop_seeking", str, Seeking, callers=["gateway"])
CANCEL_SEEK = Call("lobby.cancel_seek", PlayerRequest[str], Seeking, callers=["gateway"])

POST_CHAT = Call("lobby.post_chat", PlayerRequest[ChatPost], Line, callers=["gateway"])
READ_CHAT = Call("lobby.read_chat", ChatQuery, Chat, callers=["gateway"])
CHAT_OF_PLAYER = Call("lobby.chat_of_player", PlayerRequest[int], Chat, callers=["gateway"])
BLOCKS = Call("lobby.blocks", str, Players, callers=["gateway"])
BLOCK = Call("lobby.block", PlayerRequest[str], Nothing, callers=["gateway"])
UNBLOCK = Call("lobby.unblock", PlayerRequest[str], Nothing, callers=["gateway"])
REPORT_PLAYER = Call("lobby.report_player", PlayerRequest[Complaint], Nothing, callers=["gateway"])

REPORT_SOCKETS = Call("lobby.report_sockets", SocketReport, Nothing, callers=["gateway"])
SOCKET_EVENTS = Call("lobby.socket_events", str, list[SocketEvent], callers=["gateway"])
