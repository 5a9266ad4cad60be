from msgspec import Struct

from kahvehane.calls import Call


class Commitment(Struct, frozen=True):
    commitment: str
    key: str


class Draw(Struct, frozen=True):
    table: str
    key: str
    contributions: list[str]
    label: str
    bounds: tuple[int, ...]


COMMIT_TO_SEED = Call("dice.commit", str, Commitment)
DRAW = Call("dice.draw", Draw, list[int])
REVEAL = Call("dice.reveal", str, str)
