"""Players and their accounts."""

from msgspec import Struct


class Player(Struct, frozen=True):
    id: str
    name: str


class Naming(Struct, frozen=True, forbid_unknown_fields=True):
    name: str


class Session(Struct, frozen=True):
    player: Player
    token: str
