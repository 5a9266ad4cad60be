"""JSON Lines in, JSON Lines out: one answer for each question, as soon as it is known."""

import io
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import DecodeError, Struct, json

Q = TypeVar("Q")


class _Labelled(Struct):
    id: Any = None


def answer_lines(question: type[Q], answer: Callable[[Q], dict[str, Any]]) -> int:
    """Returns the exit status: 1 if any line was bad."""
    status = 0
    for number, line in enumerate(io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace"), 1):
        if not line.strip():
            continue
        label = None
        try:
            label = json.decode(line, type=_Labelled).id
            reply = answer(json.decode(line, type=question, strict=False))  # dataframes write 2 as 2.0
        except (DecodeError, RecursionError) as fault:
            reply = {"error": f"line {number}: {fault}"}
            status = 1
        sys.stdout.buffer.write(json.encode({"id": label, **reply}) + b"\n")
        sys.stdout.buffer.flush()
    return status
