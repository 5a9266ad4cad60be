"""What can be wrong with a part of a site, and the way out. Pure."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from click import ClickException

Part = Literal["streams", "database", "archive", "keys"]

_RESTORE = "restore a backup into an empty folder or onto empty servers"


class Problem(NamedTuple):
    part: Part | None
    """Whose loss `kahvehane accept-loss` would accept. None if it cannot help."""
    found: str
    advice: str


class WrongParts(ClickException):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(" ".join(f"{each.found}. {each.advice}" for each in self.problems))


def refuse(problems: Iterable[Problem]) -> None:
    if found := list(problems):
        raise WrongParts(found)


def lost(part: Part, found: str) -> Problem:
    remedy = "take them from keys/ in a backup" if part == "keys" else _RESTORE
    last_resort = f"`kahvehane accept-loss {part}` goes on without what is lost"
    return Problem(part, found, f"Put back the site's own {part}, or {remedy}. Failing that, {last_resort}.")


def foreign(found: str) -> Problem:
    return Problem(None, found, f"Put back the site's own, or {_RESTORE}.")


def cut_short_restore() -> Problem:
    found = "a restore onto these servers was cut short, or is still running"
    return Problem(None, found, "If it has stopped, empty NATS and PostgreSQL and restore again.")


def behind(stream: str, end: int | None, reader: str, position: int) -> Problem:
    if end is None:
        return lost("streams", f"the stream {stream} is missing from NATS")
    return lost(
        "streams", f"the stream {stream} in NATS ends at {end}, but {reader} has read it to {position}"
    )
