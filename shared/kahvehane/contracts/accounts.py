"""Guests, accounts, sessions and tokens."""

from datetime import date
from typing import Annotated, Any, Generic, Literal, TypeVar

from msgspec import Meta, Struct

from kahvehane.contracts import MIN_PASSWORD_LENGTH, Nothing, PlayerRequest, RequestId
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind
from kahvehane.refusal import Refusal

MAX_TOKENS = 10
T = TypeVar("T")
THIS_MACHINE = "loopback"
"""The address of a request from the gateway's own machine."""

SecretRequestId = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]+(?!\n)$", min_length=32, max_length=64)]
"""Random, and as secret as a password. A request that is sent again with it gets the same answer."""


Avatar = Literal[
    "cap", "scarf", "beard", "bun", "grandpa", "grandma", "curls", "glasses", "braid", "quiff", "cat", "gull"
]


class Player(Struct, frozen=True):
    id: str
    name: str
    """Empty once the player has been erased."""
    registered: bool = False
    bot: bool = False
    """The account has declared that a program plays it."""
    avatar: str = ""
    """Empty until they choose one. A later release may have more than `Avatar` lists."""

    @property
    def labelled_name(self) -> str:
        """Nobody can forge the label, because no name may hold the word "bot"."""
        return f"BOT {self.name}" if self.bot and self.name else self.name


class Players(Struct, frozen=True):
    players: list[Player]


class Naming(Struct, frozen=True, forbid_unknown_fields=True):
    name: str


class AvatarChoice(Struct, frozen=True, forbid_unknown_fields=True):
    avatar: Avatar


class Session(Struct, frozen=True, omit_defaults=True):
    player: Player
    token: str
    recovery_code: str | None = None
    """Shown this once."""


class Credentials(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    password: str


class Registration(Credentials, frozen=True, omit_defaults=True):
    id: SecretRequestId | None = None
    invitation: RequestId | None = None
    """Needed unless the site is open to all."""


class Recovery(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    name: str
    recovery_code: str
    new_password: str
    id: SecretRequestId | None = None


class LinkRecovery(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    secret: RequestId
    """The end of the link."""
    new_password: str = ""
    """Unless the site's passwords are off."""
    id: SecretRequestId | None = None


class PasswordChange(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    password: str
    new_password: str
    id: SecretRequestId | None = None


class Confirmation(Struct, frozen=True, forbid_unknown_fields=True):
    password: str = ""
    """A guest has none. Nor does whoever has just signed in afresh at the site's provider."""


class RecoveryCode(Struct, frozen=True):
    recovery_code: str


class NewToken(Struct, frozen=True, forbid_unknown_fields=True):
    label: str


class Token(Struct, frozen=True, omit_defaults=True):
    id: str
    label: str
    created_at: int
    token: str | None = None
    """Shown this once."""


class Tokens(Struct, frozen=True):
    tokens: list[Token]


class PasswordRequest(Struct, Generic[T], frozen=True):
    """A request that checks or sets a password. The gateway makes the new secrets, so copies agree."""

    body: T
    player: str | None
    address: str
    token: str
    recovery_code: str
    invitation: str | None = None
    """For a registration that needs one."""
    session: str = ""
    """The token that the asker came with, for a confirmation."""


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


class ErasureCall(Call[str, Nothing]):
    """Declared by each service that keeps personal data. The lobby makes it for every erased player."""

    def __init__(self, subject: str) -> None:
        super().__init__(subject, str, Nothing, callers=["lobby"])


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
RECOVER_BY_LINK = Call("lobby.recover_by_link", PasswordRequest[LinkRecovery], Player, callers=["gateway"])
OWNER_OF_RECOVERY_LINK = Call("lobby.owner_of_recovery_link", str, Player, callers=["gateway"])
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

NAME_CONFUSABLE = RefusalKind(
    "name_confusable", 400, "a word cannot mix Latin letters with look-alikes of another script"
)
PASSWORD_TOO_SHORT = RefusalKind(
    "password_too_short", 400, f"a password has at least {MIN_PASSWORD_LENGTH} characters"
)
YOURSELF = RefusalKind("yourself", 400, "a player cannot do this to themselves")
NO_SESSION = RefusalKind("no_session", 401, "sign in first: POST /api/sessions")
WRONG_PASSWORD = RefusalKind("wrong_password", 401, "the name or the password is wrong")
WRONG_RECOVERY_CODE = RefusalKind(
    "wrong_recovery_code", 401, "the name or the recovery code is wrong, or the code has been used"
)
PASSWORDS_OFF = RefusalKind("passwords_off", 403, "this site has no passwords: sign in with its provider")
SIGN_IN_AGAIN = RefusalKind("sign_in_again", 403, "first sign in afresh, from the account page")
NOT_REGISTERED = RefusalKind("not_registered", 403, "this is for registered players")
BANNED = RefusalKind("banned", 403, "a moderator has banned this player")
NO_SUCH_PLAYER = RefusalKind("no_such_player", 404, "there is no such player")
NAME_TAKEN = RefusalKind("name_taken", 409, "a registered player has this name")
ALREADY_REGISTERED = RefusalKind("already_registered", 409, "this player has an account")
HAS_TABLES = RefusalKind("has_tables", 409, "finish or close your tables first: nobody there asked for a bot")
PLAYER_BANNED = RefusalKind("player_banned", 409, "a banned player cannot be a moderator")
RECOVERY_LINK_SPENT = RefusalKind("recovery_link_spent", 410, "this link has been used, or its day is over")
TOO_MANY_GUESSES = RefusalKind("too_many_guesses", 429, "too many wrong passwords; try again in 15 minutes")
TOO_MANY_TOKENS = RefusalKind("too_many_tokens", 429, f"a player may have {MAX_TOKENS} tokens")
