"""A table's timeline as lines of text."""

from collections.abc import Iterator
from datetime import datetime, tzinfo

from kahvehane.contracts.timelines import SHORTEST_DELAY_MS, Timeline, TimelineEntry, Timeout, TimeSpent
from kahvehane.records.time_spent import total_of

_WORDS = {
    "connected": "connected",
    "closed": "closed the connection",
    "lost": "lost the connection",
    "gateway_stopped": "was cut off, because the gateway stopped",
}


class TimelineText:
    """The lines of the `marked` wall times begin with `>`."""

    def __init__(self, timeline: Timeline, names: dict[str, str], zone: tzinfo, marked: range | None) -> None:
        self._timeline = timeline
        self._seats = [f"{names.get(each) or each} (seat {n})" for n, each in enumerate(timeline.players)]
        self._zone = zone
        self._marked = marked

    def lines(self) -> Iterator[str]:
        """The summary comes last, where a terminal leaves it on the screen."""
        timeline = self._timeline
        yield from self._entries()
        yield ""
        state = f"ended ({timeline.outcome.reason})" if timeline.outcome else timeline.phase
        yield f"{timeline.table}: {state}. {', '.join(self._seats)}."
        yield f"In all: {_parts(timeline.spent)}."
        for seat, who in enumerate(self._seats):
            if own := [step for step in timeline.steps if step.seat == seat]:
                yield f"  The turns of {who}: {_parts(total_of(own))}."
        slowest = max(timeline.entries, key=lambda each: each.delay_ms or 0)
        if slowest.delay_ms:
            yield f"The slowest answer took {_seconds(slowest.delay_ms)}, at {self._time_of_day(slowest.at)}."
        else:
            yield f"No answer that took {_seconds(SHORTEST_DELAY_MS)} or more is on record."
        if self._marked:
            yield from self._about_marked(self._marked)
        yield f"Outages stopped its clocks for {_seconds(timeline.stopped_ms)} in all."
        for timeout in timeline.timeouts:
            yield from self._about_timeout(timeout)
        if not timeline.timeouts:
            yield "Nobody ran out of time."

    def _entries(self) -> Iterator[str]:
        ended_by = {step.version: step for step in self._timeline.steps}
        day = None
        for entry in self._timeline.entries:
            when = datetime.fromtimestamp(entry.at / 1000, self._zone)
            if when.date() != day:
                day = when.date()
                yield f"{day}, {self._zone}"
            mark = "" if not self._marked else "> " if entry.at in self._marked else "  "
            turn = f"turn {entry.turn}" if entry.turn else ""
            step = ended_by.get(entry.version) if entry.version else None
            spent = f" [{_parts(step.spent)}]" if step else ""
            yield f"{mark}{self._time_of_day(entry.at)}  {turn:9} {self._about_entry(entry)}{spent}"
        if step := ended_by.get(None):
            whose = "between turns" if step.seat is None else f"the turn of {self._seats[step.seat]}"
            yield f"Since {self._time_of_day(step.since)}, {whose} [{_parts(step.spent)}]"

    def _about_entry(self, entry: TimelineEntry) -> str:
        if entry.kind == "outage":
            since = self._time_of_day(entry.since or entry.at)
            stopped = entry.stopped_ms or 0
            length = _seconds(stopped) if stopped >= 100 else f"{stopped} ms"
            return f"OUTAGE: the clocks stood still for {length} of the time since {since}"
        # A seat of a waiting table may since have been given up.
        who = "" if entry.seat is None or entry.seat >= len(self._seats) else f"{self._seats[entry.seat]} "
        delay = f"; SLOW: answered after {_seconds(entry.delay_ms)}" if entry.delay_ms else ""
        if entry.kind == "refused":
            return f"{who}sent a command that was refused: {entry.code}{delay}"
        if entry.kind in _WORDS:
            return who + _WORDS[entry.kind]
        cause = f"command {entry.command}" if entry.command else "by the site"
        clock = ""
        if entry.used_ms is not None:
            clock = f"; used {_seconds(entry.used_ms)}, reserve {_seconds(entry.reserve_ms or 0)}"
        return f"{who}{cause}: {', '.join(entry.events)}{clock}{delay}"

    def _about_marked(self, marked: range) -> Iterator[str]:
        steps = [
            step for step in self._timeline.steps if step.until >= marked.start and step.since < marked.stop
        ]
        if steps:
            span = f"{self._time_of_day(steps[0].since)} to {self._time_of_day(steps[-1].until)}"
            yield f"Around the marked minute, from {span}: {_parts(total_of(steps))}."

    def _about_timeout(self, timeout: Timeout) -> Iterator[str]:
        length = _seconds(timeout.ended_at - timeout.began_at)
        yield f"{self._seats[timeout.seat]} ran out of time in turn {timeout.turn}."
        yield f"  The turn lasted {length}, and ended at {self._time_of_day(timeout.ended_at)}."
        yield f"  They were allowed {_seconds(timeout.allowed_ms)}, and used it all."
        yield f"  Outages stopped the clock for {_seconds(timeout.stopped_ms)}, which was not charged."
        if timeout.connected_ms is None:
            yield "  No connection of theirs is on record."
        else:
            yield f"  They were connected for {_seconds(timeout.connected_ms)} of it."
            yield "  A connection that falls silent is noticed up to 30 s later."
        if timeout.late_by_ms is not None:
            yield f"  A command of theirs came {_seconds(timeout.late_by_ms)} too late."

    def _time_of_day(self, at: int) -> str:
        return datetime.fromtimestamp(at / 1000, self._zone).time().isoformat("milliseconds")


def date_and_time(at: int, zone: tzinfo | None) -> str:
    return f"{datetime.fromtimestamp(at / 1000, zone):%Y-%m-%d %H:%M:%S}"


def _parts(spent: TimeSpent) -> str:
    """The server's delay is there even if it is none."""
    parts = {"thinking": spent.thinking_ms, "computer": spent.computer_ms, "waiting": spent.waiting_ms}
    said = [f"{name} {_seconds(length)}" for name, length in parts.items() if length >= 50]
    said.append(f"server {_seconds(spent.server_ms)}")
    if spent.stopped_ms:
        said.append(f"clocks stopped {_seconds(spent.stopped_ms)}")
    return ", ".join(said)


def _seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.1f} s"
