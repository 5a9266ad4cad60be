"""What the site publishes so that it can be checked."""

from msgspec import Struct


class Keys(Struct, frozen=True):
    keys: list[str]
    """Ed25519 public keys in hex. The last signs new records."""


class ChiSquare(Struct, frozen=True):
    statistic: float
    freedom: int
    p: float
    """How often fair dice would be at least this uneven."""


class DiceStatistics(Struct, frozen=True):
    rolls: int
    pairs: list[list[int]]
    """By the first die, then the second."""
    faces: list[int]
    doubles: int
    pairs_test: ChiSquare | None
    faces_test: ChiSquare | None
    """None while there are too few rolls."""
