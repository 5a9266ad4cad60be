"""A player's errors, and their error rate."""

from datetime import date
from typing import Literal

from msgspec import Struct

from kahvehane.contracts import RequestId
from kahvehane.contracts.reviews import DailyPractice
from kahvehane_tavla.api.analysis import Attempt, Position

Phase = Literal["opening", "middle", "race", "cube"]


class Problem(Struct, frozen=True):
    """A position in which the player went wrong."""

    id: str
    position: Position
    played: Attempt
    """If it is a take or a drop, the player is the position's opponent."""
    loss: float


class Practice(DailyPractice[Problem], frozen=True):
    """A player's practice of tavla."""


class ImportedSeat(Struct, frozen=True, forbid_unknown_fields=True):
    match: RequestId
    """The id of an import that has been reviewed."""
    seat: Literal[0, 1]


class PhaseErrors(Struct, frozen=True):
    decisions: int
    loss: float


class MatchErrors(Struct, frozen=True):
    day: date
    phases: dict[Phase, PhaseErrors]


class ErrorHistory(Struct, frozen=True):
    matches: list[MatchErrors]
    """The latest reviewed matches that were played on this site, the oldest first."""


class SiteErrors(Struct, frozen=True):
    """PRs in the site's latest reviewed matches. None where there are none."""

    people: float | None
    computer: dict[str, float | None]
    """By level."""


def performance_rating(errors: list[PhaseErrors]) -> float | None:
    """PR: 500 times the mean equity lost in a decision."""
    decisions = sum(each.decisions for each in errors)
    return 500 * sum(each.loss for each in errors) / decisions if decisions else None
