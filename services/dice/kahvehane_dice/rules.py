"""The derivation of scheme `kahvehane/1`, byte for byte as docs/fairness.md gives it."""

import hashlib
import hmac
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

SCHEME = "kahvehane/1"


def commitment(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


def draw(
    seed: bytes, table: str, contributions: Sequence[str], label: str, bounds: Iterable[int]
) -> list[int]:
    """For each bound in turn, a number below it, all from the label's one stream of bytes."""
    stream = _stream(seed, f"{SCHEME}|{table}|{','.join(contributions)}|{label}")
    return [_below(bound, stream) for bound in bounds]


def _stream(seed: bytes, prefix: str) -> Iterator[int]:
    for block in count():
        yield from hmac.digest(seed, f"{prefix}|{block}".encode(), "sha256")


def _below(bound: int, stream: Iterator[int]) -> int:
    if not 1 <= bound <= 256:
        raise ValueError(f"one byte cannot choose among {bound}")
    while (byte := next(stream)) >= 256 - 256 % bound:
        pass  # bytes past the last whole multiple would favour small numbers
    return byte % bound
