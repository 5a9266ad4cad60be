"""What a run counts."""

import asyncio
from collections import Counter

from msgspec import Struct


class Report(Struct, frozen=True):
    turns: int
    turns_per_s: float
    p50_ms: float | None
    p99_ms: float | None
    games_finished: int
    stalled_tables: int
    errors: int


class LoadStatistics:
    """The counters of a load run."""

    def __init__(self) -> None:
        self.begun = asyncio.Event()
        self.over = False
        self.latencies: list[float] = []
        self.games_finished = 0
        self.stalled_tables = 0
        self.errors: Counter[str] = Counter()

    @property
    def measuring(self) -> bool:
        return self.begun.is_set() and not self.over

    def report(self, seconds: float) -> Report:
        ordered = sorted(self.latencies)
        p50, p99 = (round(1000 * ordered[int(q * len(ordered))], 2) if ordered else None for q in (0.5, 0.99))
        rate = round(len(ordered) / seconds, 1)
        return Report(
            len(ordered), rate, p50, p99, self.games_finished, self.stalled_tables, self.errors.total()
        )
