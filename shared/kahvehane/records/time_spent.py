"""Dividing a table's time between its players, the computer, the server's delay and outages. Pure."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import astuple, replace

from kahvehane.contracts.timelines import SocketEvent, Step, TimeSpent
from kahvehane.log.commit import Commit
from kahvehane.table.state import Table

_ARRIVAL_IS_KNOWN_WITHIN = 250  # it is worked out from the answer, and on another machine than the commit's

Delay = tuple[int, SocketEvent]
"""A seat, and the event that says how long one of its commands waited."""


def step_at(table: Table, since: int, until: int, stopped: int, ending: Commit | None) -> Step:
    """As far as the log tells. `table` is as it stood during the step."""
    stopped = min(stopped, until - since)
    late = min(_lateness(table, ending), until - since - stopped)
    rest = until - since - stopped - late
    if table.awaits_computer:
        spent = TimeSpent(computer_ms=rest)
    elif table.turn and not table.turn.forced:
        spent = TimeSpent(thinking_ms=rest)
    else:
        spent = TimeSpent(waiting_ms=rest)
    seat = table.turn.seat if table.turn else None
    version = ending.version if ending else None
    return Step(since, until, replace(spent, server_ms=late, stopped_ms=stopped), seat, version)


def _lateness(table: Table, ending: Commit | None) -> int:
    if not ending or ending.cause or table.deadline is None:
        return 0
    return max(0, ending.time - table.deadline)


def with_delays(steps: Sequence[Step], delays: Iterable[Delay]) -> list[Step]:
    """A commit has its time before it is stored, so a slow append falls in the step that it begins.

    A command that is sent during another seat's turn holds it up only if it begins or ends it.
    """
    waits: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for seat, event in delays:
        arrived = event.at - (event.delay_ms or 0)
        first = bisect_right(steps, arrived, key=lambda step: step.until)
        last = bisect_left(steps, event.at, key=lambda step: step.since) - 1
        for place in range(first, last + 1):
            step = steps[place]
            began_it = arrived <= step.since + _ARRIVAL_IS_KNOWN_WITHIN
            if began_it or first < last or step.seat in (None, seat):
                waits[place].append((arrived, event.at))
    return [_delayed(step, waits[place]) if place in waits else step for place, step in enumerate(steps)]


def _delayed(step: Step, waits: list[tuple[int, int]]) -> Step:
    """A wait is taken to overlap the step's outage and lateness, so that no time counts twice."""
    waited = 0
    counted_until = step.since
    for began, ended in sorted(waits):
        waited += max(0, min(ended, step.until) - max(began, counted_until))
        counted_until = max(counted_until, ended)
    spent = step.spent
    more = max(0, waited - spent.stopped_ms - spent.server_ms)
    spent = TimeSpent(
        thinking_ms=max(0, spent.thinking_ms - more),
        computer_ms=max(0, spent.computer_ms - more),
        waiting_ms=max(0, spent.waiting_ms - more),
        server_ms=spent.server_ms + more,
        stopped_ms=spent.stopped_ms,
    )
    return replace(step, spent=spent)


def total_of(steps: Iterable[Step]) -> TimeSpent:
    return TimeSpent(*map(sum, zip(*(astuple(step.spent) for step in steps), strict=True)))
