"""Making a table's timeline from its commits, and from what the gateways noted of its sockets. Pure."""

from collections.abc import Sequence
from typing import get_args

from msgspec.structs import replace

from kahvehane.contracts.timelines import SocketEvent, Timeline, TimelineEntry, Timeout
from kahvehane.log.commit import Commit, milestones, tag_of, tagged
from kahvehane.log.upcast import read_lifecycle_event
from kahvehane.table.events import Lifecycle, Opened, TimeCharged, TurnBegan
from kahvehane.table.state import Table, evolve, opened

_LIFECYCLE_TAGS = {kind.__struct_config__.tag for kind in get_args(Lifecycle)}
_CLOCK_TAGS = {"turn_began", "time_charged"}
_SHORTEST_OUTAGE_BY_WALL_TIME = 1000  # the referees' machines may disagree about the time by less
_LATE_WITHIN = 60_000


def timeline_of(commits: Sequence[Commit], stopped_now: int, wall_now: int) -> Timeline:
    """`stopped_now` is the present reading of the table's clock, for an outage since the last commit."""
    reader = _LogReader(commits[0])
    for commit in commits:
        reader.read(commit)
    table = reader.table
    if not table.outcome:
        reader.note_reading(stopped_now, wall_now)
    stopped = sum(entry.stopped_ms or 0 for entry in reader.entries)
    players = [seat.player for seat in table.seats]
    timing = table.setup.timing
    return Timeline(
        table.id, table.phase, table.outcome, players, timing, stopped, reader.timeouts, reader.entries
    )


class _LogReader:
    """Reads a table's commits in order.

    Each turn notes how long play time has stood still since the site began, so an outage is the difference
    between two such readings. Before the first turn, it is the wall time that play time did not follow.
    """

    def __init__(self, first: Commit) -> None:
        self.table: Table = opened(next(each for each in milestones(first) if isinstance(each, Opened)))
        self.entries: list[TimelineEntry] = []
        self.timeouts: list[Timeout] = []
        self._previous = first
        self._reading: int | None = None
        self._read_at = first.at
        self._turn_began_at = first.at

    def read(self, commit: Commit) -> None:
        if self._reading is None and not self.table.outcome:
            missed = (commit.at - self._previous.at) - (commit.time - self._previous.time)
            if missed >= _SHORTEST_OUTAGE_BY_WALL_TIME:
                self.entries.append(
                    TimelineEntry(commit.at, "outage", stopped_ms=missed, since=self._previous.at)
                )
        entry = _entry_for(commit, self.table)
        for event in map(read_lifecycle_event, tagged(commit, _LIFECYCLE_TAGS)):
            if isinstance(event, TimeCharged):
                self._note_charge(event, commit.at)
                if entry.seat in (None, event.seat):
                    entry = replace(entry, seat=event.seat, used_ms=event.used, reserve_ms=event.reserve)
            elif isinstance(event, TurnBegan):
                self.note_reading(event.stopped, commit.at)
                self._turn_began_at = commit.at
            self.table = evolve(self.table, event)
        self.entries.append(entry)
        self._previous = commit

    def note_reading(self, stopped: int, at: int) -> None:
        if self._reading is not None and stopped > self._reading:
            turn = self.table.turn.number if self.table.turn else None
            length = stopped - self._reading
            self.entries.append(
                TimelineEntry(at, "outage", turn=turn, stopped_ms=length, since=self._read_at)
            )
        self._read_at = at
        self._reading = max(stopped, self._reading or 0)

    def _note_charge(self, charge: TimeCharged, at: int) -> None:
        turn = self.table.turn
        deadline = self.table.deadline
        if not turn:
            return
        self.note_reading(turn.stopped + charge.stopped, at)
        if deadline is not None and not turn.forced and charge.used >= deadline - turn.began:
            self.timeouts.append(
                Timeout(turn.number, turn.seat, self._turn_began_at, at, charge.used, charge.stopped)
            )


def _entry_for(commit: Commit, before: Table) -> TimelineEntry:
    public = [tag_of(each.event) for each in commit.events if each.to == "all"]
    return TimelineEntry(
        commit.at,
        "command" if commit.cause else "automatic",
        seat=commit.cause.seat if commit.cause else None,
        version=commit.version,
        time=commit.time,
        command=commit.cause.id if commit.cause else None,
        events=[tag for tag in public if tag not in _CLOCK_TAGS],
        turn=before.turn.number if before.turn else None,
    )


def with_sockets(timeline: Timeline, events: Sequence[SocketEvent]) -> Timeline:
    by_seat = [[each for each in events if each.player == player] for player in timeline.players]
    entries = [
        TimelineEntry(each.at, each.kind, seat, code=each.code)
        for seat, own in enumerate(by_seat)
        for each in own
    ]
    return replace(
        timeline,
        entries=sorted([*timeline.entries, *entries], key=lambda entry: entry.at),
        timeouts=[_explained(each, by_seat[each.seat]) for each in timeline.timeouts],
    )


def _explained(timeout: Timeout, own: Sequence[SocketEvent]) -> Timeout:
    if not own:
        return timeout
    delays = [each.at - timeout.ended_at for each in own if each.kind == "refused"]
    late_by = min((delay for delay in delays if 0 <= delay <= _LATE_WITHIN), default=None)
    connected = _time_connected(own, timeout.began_at, timeout.ended_at)
    return replace(timeout, connected_ms=connected, late_by_ms=late_by)


def _time_connected(events: Sequence[SocketEvent], start: int, end: int) -> int:
    """Time with two tabs open counts once."""
    open_sockets: set[str] = set()
    total = 0
    counted_until = start
    for event in sorted(events, key=lambda event: event.at):
        at = min(max(event.at, start), end)
        if open_sockets:
            total += at - counted_until
        counted_until = at
        if event.kind == "connected":
            open_sockets.add(event.socket)
        elif event.kind != "refused":
            open_sockets.discard(event.socket)
    return total + (end - counted_until if open_sockets else 0)
