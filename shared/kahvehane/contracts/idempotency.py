"""Saved answers to requests that had an `Idempotency-Key`."""

from msgspec import Struct

from kahvehane.contracts import Nothing
from kahvehane.messaging.calls import Call


class SealedAnswer(Struct, frozen=True):
    """The gateway's answer to a request that had an `Idempotency-Key`. The lobby cannot read it."""

    lookup: bytes
    sealed: bytes


FIND_ANSWER = Call("lobby.find_answer", bytes, bytes, callers=["gateway"])
"""Empty if none is saved."""
SAVE_ANSWER = Call("lobby.save_answer", SealedAnswer, Nothing, callers=["gateway"])
