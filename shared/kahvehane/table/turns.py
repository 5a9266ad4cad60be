"""Turns and their clocks: what the lifecycle does about whatever a game needs next."""

from collections.abc import Sequence

from kahvehane.table.events import Ended, Event, Outcome, RestBegan, TimeCharged, TurnBegan
from kahvehane.table.game import Act, Luck, Need, Rest
from kahvehane.table.state import Table, Turn
from kahvehane.table.timing import Moment
from kahvehane.table.versions import has_strict_leaving

Events = Sequence[Event]


def meet(need: Need, table: Table, now: Moment) -> Events | Luck:
    if table.turn:
        return _meet_in_turn(need, table, table.turn, now)
    match need:
        case Luck():
            return need
        case Act():
            return [_begin(need, table, now)]
        case Rest():
            return [RestBegan(now.time + table.setup.timing.rest)]
        case Outcome():
            return [Ended(need)]


def _meet_in_turn(need: Need, table: Table, turn: Turn, now: Moment) -> Events | Luck:
    if isinstance(need, Luck) and need.mid_turn:
        return need
    if not isinstance(need, Act):
        return [_charge(table, turn, now)]
    if need.interrupts and (need.seat, need.forced) != (turn.seat, turn.forced):
        return [_pause(table, turn, now)]
    if need.seat != turn.seat:
        return [_charge(table, turn, now)]
    same_hands = table.seats[turn.seat].held_by_computer == table.awaits_computer
    return [] if same_hands else _hand_over(table, turn, now)


def _begin(act: Act, table: Table, now: Moment) -> TurnBegan:
    timing = table.setup.timing
    seat = table.seats[act.seat]
    # The rest of a paused turn counts as begun earlier, by the free time that it has already used.
    began = now.time if act.forced else now.time - min(seat.spent, timing.turn)
    allowed = timing.forced if act.forced else timing.allowed(seat.reserve)
    deadline = None if seat.held_by_computer else began + allowed
    return TurnBegan(table.turns + 1, act.seat, began, deadline, now.stopped, act.forced)


def _hand_over(table: Table, turn: Turn, now: Moment) -> Events:
    """A seat changes hands in mid-turn. The turn gets a new number, which makes a move under way stale."""
    charged = _charge(table, turn, now)
    if not has_strict_leaving(table.setup):
        return [charged]
    number = table.turns + 1
    if not table.awaits_computer:
        return [
            charged,
            TurnBegan(number, turn.seat, now.time, None, now.stopped, turn.forced, table.deadline),
        ]
    timing = table.setup.timing
    allowed = timing.forced if turn.forced else timing.allowed(charged.reserve)
    deadline = max(now.time, turn.owner_deadline or turn.began + allowed)
    # It counts as begun so long ago that a whole turn's time ends at the deadline, and so clocks read true.
    return [charged, TurnBegan(number, turn.seat, deadline - allowed, deadline, now.stopped, turn.forced)]


def _charge(table: Table, turn: Turn, now: Moment) -> TimeCharged:
    timing = table.setup.timing
    reserve = table.seats[turn.seat].reserve
    if turn.forced or table.awaits_computer:
        return TimeCharged(turn.seat, 0, reserve + timing.increment, stopped=0)
    used = min(now.time - turn.began, timing.allowed(reserve))
    stopped = max(0, now.stopped - turn.stopped)
    return TimeCharged(turn.seat, used, timing.reserve_after(reserve, used), stopped)


def _pause(table: Table, turn: Turn, now: Moment) -> TimeCharged:
    """The increment waits for the turn's end."""
    charged = _charge(table, turn, now)
    reserve = max(0, charged.reserve - table.setup.timing.increment)
    return TimeCharged(turn.seat, charged.used, reserve, charged.stopped, paused=True)
