"""Players and their accounts."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from kahvehane.api import RequestId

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


class PasswordChange(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    password: str
    new_password: str
    id: SecretRequestId | None = None


class Confirmation(Struct, frozen=True, forbid_unknown_fields=True):
    password: str = ""
    """A guest has none."""


class RecoveryCode(Struct, frozen=True):
    recovery_code: str


class TokenWish(Struct, frozen=True, forbid_unknown_fields=True):
    label: str


class Token(Struct, frozen=True, omit_defaults=True):
    id: str
    label: str
    created_at: int
    token: str | None = None
    """Shown this once."""


class Tokens(Struct, frozen=True):
    tokens: list[Token]
