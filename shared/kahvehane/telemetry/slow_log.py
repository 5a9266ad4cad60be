"""A log line for each piece of work that was slow, with a bound on how many there are."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field
from math import inf

import structlog
from structlog.contextvars import clear_contextvars, unbind_contextvars

from kahvehane.telemetry.stopwatch import Stopwatch

BURST = 100
_LINES_A_SECOND = 0.25
_COUNT_LEFT_OUT_FOR = 10
_WAIT_FOR_BREAKDOWNS = 0.25  # a move's commit reaches the gateway before its referee is done

log = structlog.get_logger()


@dataclass
class _Budget:
    lines: float = BURST
    filled_at: float = field(default_factory=time.monotonic)
    left_out: int = 0
    slowest_left_out: float = 0

    def take(self) -> bool:
        now = time.monotonic()
        self.lines = min(BURST, self.lines + (now - self.filled_at) * _LINES_A_SECOND)
        self.filled_at = now
        if self.lines < 1:
            return False
        self.lines -= 1
        return True


class SlowLog:
    """Each event has a budget of its own, so that a flood of requests hides no move."""

    def __init__(self, threshold: float = inf) -> None:
        self.threshold = threshold
        """In seconds."""
        self._budgets: defaultdict[str, _Budget] = defaultdict(_Budget)

    def note(self, event: str, stopwatch: Stopwatch, **facts: object) -> None:
        """Stops the stopwatch. No fact may be text that a client chose."""
        if self._is_logged(event, stopwatch.stop()):
            asyncio.get_running_loop().call_later(_WAIT_FOR_BREAKDOWNS, _write, event, stopwatch, facts)

    def note_stall(self, seconds: float) -> None:
        if self._is_logged("slow event loop", seconds):
            log.info("slow event loop", ms=round(1000 * seconds))

    def report_left_out(self) -> None:
        clear_contextvars()
        for event, budget in self._budgets.items():
            if budget.left_out:
                slowest = round(1000 * budget.slowest_left_out)
                log.info("slow lines left out", of=event, count=budget.left_out, slowest_ms=slowest)
                budget.left_out = 0
                budget.slowest_left_out = 0

    def _is_logged(self, event: str, seconds: float) -> bool:
        if seconds < self.threshold:
            return False
        budget = self._budgets[event]
        if budget.take():
            return True
        if not budget.left_out:
            asyncio.get_running_loop().call_later(_COUNT_LEFT_OUT_FOR, self.report_left_out)
        budget.left_out += 1
        budget.slowest_left_out = max(budget.slowest_left_out, seconds)
        return False


def _write(event: str, stopwatch: Stopwatch, facts: dict[str, object]) -> None:
    unbind_contextvars("command")  # a client chooses that id
    log.info(event, **facts, ms=round(1000 * stopwatch.stop()), spent_ms=stopwatch.breakdown())


SLOW_LOG = SlowLog()
"""This process's."""
