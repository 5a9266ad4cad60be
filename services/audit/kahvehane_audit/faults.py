"""What is wrong with a record, in one line."""

from typing import Any, Literal

from msgspec import json, to_builtins

from kahvehane.table.events import Event, Filled, RestBegan, Revealed, TimeCharged, TurnBegan

Kind = Literal[
    "order",
    "setup",
    "seed",
    "luck",
    "move",
    "clock",
    "score",
    "secrecy",
    "summary",
    "signature",
    "entry",
    "draw",
    "pairing",
    "result",
    "ranking",
]
_ABOUT_THE_SCORE = {"outcome", "points", "cost", "how"}
_LONGEST = 120


class Fault(Exception):
    """The first thing found wrong in a record."""

    def __init__(self, kind: Kind, detail: str, turn: int = 0) -> None:
        super().__init__(f"{f'turn {turn}: ' if turn else ''}{kind}: {detail}")
        self.kind = kind
        self.detail = detail
        self.turn = turn
        """From 1. It is 0 before the first turn, and for the record as a whole."""


def difference(due: Event | None, found: Event | None, by_luck: bool, turn: int) -> Fault:
    """Between the event that the rules, or the seed, call for and the one that is recorded in its place."""
    wanted = to_builtins(due) or {}
    given = to_builtins(found) or {}
    source = "the seed gives" if by_luck else "the rules give"
    if type(due) is type(found):
        fields = [name for name in wanted | given if wanted.get(name) != given.get(name)]
        name = fields[0]
        detail = (
            f"{given['type']} has {name} {shown(given.get(name))}, and {source} {shown(wanted.get(name))}"
        )
    else:
        fields = [*wanted, *given]
        detail = (
            f"the record has {given.get('type', 'nothing')} where {source} {wanted.get('type', 'nothing')}"
        )
    by_luck = by_luck or (type(due) is type(found) and fields == ["tile"])  # the pile follows from the seed
    return Fault("luck" if by_luck else _kind(due, found, fields), detail, turn)


def shown(value: Any) -> str:
    """As JSON in ASCII, so that nothing in a record can act on a terminal."""
    text = json.encode(value).decode().encode("ascii", "backslashreplace").decode()
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."


def _kind(due: Event | None, found: Event | None, fields: list[str]) -> Kind:
    if _ABOUT_THE_SCORE & set(fields):
        return "score"
    if type(due) is not type(found):
        return "order"
    if (
        isinstance(due, TimeCharged | TurnBegan | RestBegan | Filled)
        or fields == ["reason"]
        or fields == ["automatic"]
    ):
        return "clock"
    return "seed" if isinstance(due, Revealed) else "move"
