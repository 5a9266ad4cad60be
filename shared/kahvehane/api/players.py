"""Players and their accounts."""

from msgspec import Struct


class Player(Struct, frozen=True):
    id: str
    name: str
    """Empty once the player has been erased."""
    registered: bool = False


class Players(Struct, frozen=True):
    players: list[Player]


class Naming(Struct, frozen=True, forbid_unknown_fields=True):
    name: str


class Session(Struct, frozen=True, omit_defaults=True):
    player: Player
    token: str
    recovery_code: str | None = None
    """Shown this once."""


class Credentials(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    password: str


class Recovery(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    recovery_code: str
    new_password: str


class PasswordChange(Struct, frozen=True, forbid_unknown_fields=True):
    password: str
    new_password: str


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
