"""Making a table's timeline from its commits, and from what the gateways noted of its sockets. Pure."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import get_args

from msgspec.structs import replace

from kahvehane.contracts.timelines import SOCKET_ENDS, SocketEvent, Step, Timeline, TimelineEntry, Timeout
from kahvehane.log.commit import Commit, milestones, tag_of, tagged
from kahvehane.log.upcast import read_lifecycle_event
from kahvehane.records.time_spent import Delay, step_at, total_of, with_delays
from kahvehane.table.events import Lifecycle, Opened, TimeCharged, TurnBegan
from kahvehane.table.state import Table, evolve, opened

_LIFECYCLE_TAGS = {kind.__struct_config__.tag for kind in get_args(Lifecycle)}
_CLOCK_TAGS = {"turn_began", "time_charged"}
_CLOCKS_DIFFER_BY = 1000  # the site's machines may disagree about the time by less
_LATE_WITHIN = 60_000


def timeline_of(commits: Sequence[Commit], stopped_now: int, wall_now: int) -> Timeline:
    """`stopped_now` is the present reading of the table's clock, for an outage since the last commit."""
    reader = _LogReader(commits[0])
    for commit in commits:
        reader.read(commit)
    table = reader.table
    if not table.outcome:
        reader.note_reading(stopped_now, wall_now)
        reader.end_step(table, wall_now)
    stopped = sum(entry.stopped_ms or 0 for entry in reader.entries)
    players = [seat.player for seat in table.seats]
    timing = table.setup.timing
    return Timeline(
        table.id,
        table.phase,
        table.outcome,
        players,
        timing,
        stopped,
        reader.timeouts,
        reader.entries,
        steps=reader.steps,
        spent=total_of(reader.steps),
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
        self.steps: list[Step] = []
        self._entries_in_steps = 0
        self._previous = first
        self._reading: int | None = None
        self._read_at = first.at
        self._turn_began_at = first.at

    def read(self, commit: Commit) -> None:
        if self._reading is None and not self.table.outcome:
            missed = (commit.at - self._previous.at) - (commit.time - self._previous.time)
            if missed >= _CLOCKS_DIFFER_BY:
                self.entries.append(
                    TimelineEntry(commit.at, "outage", stopped_ms=missed, since=self._previous.at)
                )
        before = self.table
        entry = _entry_for(commit, before)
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
        if not before.outcome and (self.table.outcome or _turn_of(before) != _turn_of(self.table)):
            self.end_step(before, commit.at, commit)

    def end_step(self, during: Table, at: int, commit: Commit | None = None) -> None:
        since = self.steps[-1].until if self.steps else self.entries[0].at
        stopped = sum(each.stopped_ms or 0 for each in self.entries[self._entries_in_steps :])
        self._entries_in_steps = len(self.entries)
        self.steps.append(step_at(during, since, max(since, at), stopped, commit))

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


def _turn_of(table: Table) -> int | None:
    return table.turn.number if table.turn else None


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
        if each.kind != "delayed"
    ]
    delays = [(seat, each) for seat, own in enumerate(by_seat) for each in own if each.delay_ms]
    steps = with_delays(timeline.steps, delays)
    return replace(
        timeline,
        entries=_with_delays_marked(
            sorted([*timeline.entries, *entries], key=lambda entry: entry.at), delays
        ),
        steps=steps,
        spent=total_of(steps),
        timeouts=[_explained(each, by_seat[each.seat]) for each in timeline.timeouts],
    )


def _with_delays_marked(entries: list[TimelineEntry], delays: Sequence[Delay]) -> list[TimelineEntry]:
    """Each goes to the seat's command, or refusal, that is nearest to its answer."""
    answered: defaultdict[int | None, list[int]] = defaultdict(list)
    for place, entry in enumerate(entries):
        if entry.kind in ("command", "refused"):
            answered[entry.seat].append(place)
    for seat, event in delays:
        after = bisect_right(answered[seat], event.at, key=lambda place: entries[place].at)
        nearby = answered[seat][max(0, after - 1) : after + 1]
        if distances := [(_distance(entries[place], event), place) for place in nearby]:
            distance, place = min(distances)
            if distance <= _CLOCKS_DIFFER_BY:
                longest = max(event.delay_ms or 0, entries[place].delay_ms or 0)
                entries[place] = replace(entries[place], delay_ms=longest)
    return entries


def _distance(entry: TimelineEntry, delayed: SocketEvent) -> int:
    """A commit is made while its command waits, and a refusal is noted as the wait ends."""
    earliest = delayed.at - (delayed.delay_ms or 0) if entry.kind == "command" else delayed.at
    return max(0, earliest - entry.at, entry.at - delayed.at)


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
        elif event.kind in SOCKET_ENDS:
            open_sockets.discard(event.socket)
    return total + (end - counted_until if open_sockets else 0)
