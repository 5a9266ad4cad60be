"""Luck from the dice service."""

from msgspec import Struct

from kahvehane.messaging.calls import Call


class Commitment(Struct, frozen=True):
    commitment: str
    key: str


class Draw(Struct, frozen=True):
    table: str
    contributions: list[str]
    label: str
    bounds: tuple[int, ...]


class Draws(Struct, frozen=True):
    key: str
    draws: list[Draw]


COMMIT_TO_SEED = Call("dice.commit", str, Commitment, callers=["tournaments", "referee"])
DRAW = Call("dice.draw", Draws, list[list[int]], callers=["tournaments", "referee"])
REVEAL = Call("dice.reveal", str, str, callers=["referee"])
REVEAL_TOURNAMENT = Call("dice.reveal_tournament", str, str, callers=["tournaments"])
