"""What a referee counts. No label names a table or a player."""

from typing import get_args

from prometheus_client import Counter, Histogram

from kahvehane.table.draft import Draft
from kahvehane.table.events import Ended, Reason, TimeCharged
from kahvehane.telemetry.metrics import PerService

COMMITS = PerService(Counter, "kahvehane_commits_total", "Commits appended", ["game"])
CONFLICTS = PerService(Counter, "kahvehane_conflicts_total", "Appends lost to another referee", ["game"])
TURNS = PerService(Counter, "kahvehane_turns_total", "Turns played", ["game"])
ENDINGS = PerService(Counter, "kahvehane_endings_total", "Tables ended", ["game", "reason"])
LATENESS = PerService(
    Histogram,
    "kahvehane_deadline_lateness_seconds",
    "From a deadline, such as a flag, until it is acted on",
    ["game"],
    buckets=(0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)


def start_at_zero(game: str) -> None:
    """A series that appears only with its first event has no rate for that event."""
    for metric in (COMMITS, CONFLICTS, TURNS, LATENESS):
        metric.labels(game)
    for reason in get_args(Reason):
        ENDINGS.labels(game, reason)


def count(draft: Draft) -> None:
    game = draft.game.name
    COMMITS.labels(game).inc()
    for event in draft.events:
        if isinstance(event, TimeCharged) and not event.paused:
            TURNS.labels(game).inc()
        elif isinstance(event, Ended):
            ENDINGS.labels(game, event.outcome.reason).inc()
