"""Calls that the dice service answers."""

from msgspec import Struct

from kahvehane.calls import Call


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


COMMIT_TO_SEED = Call("dice.commit", str, Commitment)
DRAW = Call("dice.draw", Draws, list[list[int]])
REVEAL = Call("dice.reveal", str, str)
REVEAL_TOURNAMENT = Call("dice.reveal_tournament", str, str)
