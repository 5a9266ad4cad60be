"""`kahvehane replay`: shows a record's turns one at a time in a terminal, or all at once in a pipe."""

import sys
import time
from contextlib import suppress

import click
from click import ClickException

from kahvehane.config import installed
from kahvehane.plugins.cli import TerminalReplay, cli_parts
from kahvehane.plugins.replay_steps import Step, steps_of
from kahvehane.records.table import Record
from kahvehane.table.events import Event, Returned, StoodIn, is_lifecycle
from kahvehane.table.placings import placings_at
from kahvehane_audit.faults import shown

AUTOPLAY_SECONDS = 1
_KEYS = "left, right: a turn   up, down: ten   g, G: first, last   space: play (Ctrl-C pauses)   q: quit"
_STRIDES = {
    "\x1b[C": 1,
    "\r": 1,
    "l": 1,
    "\x1b[D": -1,
    "h": -1,
    "\x1b[B": 10,
    "\x1b[A": -10,
    "g": -sys.maxsize,
    "G": sys.maxsize,
}


def _terminal_replay_of(record: Record[Event]) -> TerminalReplay:
    """A game that brings none is shown as the JSON of its events and views."""
    part = cli_parts().get(record.game)
    if part and part.replay:
        return part.replay
    game = installed.game(record.game)

    def describe(step: Step, seat: int | None) -> list[str]:
        own = [each for each in step.events if not is_lifecycle(each)]
        return [shown(each) for each in own if seat is None or game.audience(each) in ("all", seat)]

    names = [f"Seat {n}" for n in range(len(record.seats))]
    return TerminalReplay(names, describe, lambda state, seat: [shown(game.view(state, seat))])


class Replay:
    """A record, ready to be shown in a terminal."""

    def __init__(self, record: Record[Event], seat: int | None) -> None:
        self._record = record
        self._game = _terminal_replay_of(record)
        self._seat = seat
        self._steps = steps_of(record)
        if not self._steps:
            raise ClickException("nothing was played at this table")
        if seat is not None and seat >= len(record.seats):
            raise ClickException(f"this table's seats are 0 to {len(record.seats) - 1}")

    def show(self, turn: int | None, moves_only: bool) -> None:
        if turn is not None and turn >= len(self._steps):
            raise ClickException(f"this table has {len(self._steps) - 1} turns")
        if moves_only:
            click.echo("\n".join([*map(self._line, self._steps[1:]), self._result()]))
        elif sys.stdin.isatty() and sys.stdout.isatty():
            self._browse(turn or 0)
        else:
            click.echo("\n\n".join(map(self._frame, self._steps if turn is None else [self._steps[turn]])))

    def _browse(self, at: int) -> None:
        last = len(self._steps) - 1
        while True:
            self._draw(at)
            if (key := click.getchar()) in ("q", "\x1b"):
                return
            with suppress(KeyboardInterrupt):
                while key == " " and at < last:
                    self._draw(at := at + 1)
                    time.sleep(AUTOPLAY_SECONDS)
            at = max(0, min(last, at + _STRIDES.get(key, 0)))

    def _draw(self, at: int) -> None:
        click.clear()
        heading = f"{self._record.table}, turn {at} of {len(self._steps) - 1}"
        click.echo(f"{heading}\n\n{self._frame(self._steps[at])}\n\n{_KEYS}")

    def _frame(self, step: Step) -> str:
        ending = [self._result()] if step is self._steps[-1] else []
        return "\n".join([self._line(step), *self._game.draw(step.after, self._seat), *ending])

    def _line(self, step: Step) -> str:
        if not step.turn:
            return f"{self._game.seat_names[step.seat]} begins"
        seats = self._game.seat_names
        comings_and_goings = [
            f"{seats[each.seat]} {'leaves' if isinstance(each, StoodIn) else 'returns'}"
            for each in step.events
            if isinstance(each, StoodIn | Returned)
        ]
        words = ", ".join([*self._game.describe(step, self._seat), *comings_and_goings])
        who = f"Computer, for {seats[step.seat]}" if step.stand_in else seats[step.seat]
        when = f"{step.turn:>3}. round {step.table.round}  {step.used / 1000:5.1f} s"
        return f"{when}  {who}: {words}"

    def _result(self) -> str:
        outcome = self._record.outcome
        assert outcome
        placings = placings_at(self._steps[-1].table)
        winners = [self._game.seat_names[n] for n, each in enumerate(placings) if each.verdict == "won"]
        verdict = f"Won by {' and '.join(winners)}" if winners else "A draw"
        return (
            f"{verdict} ({outcome.reason}){': ' * bool(outcome.scores)}{' - '.join(map(str, outcome.scores))}"
        )
