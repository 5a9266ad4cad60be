"""What the clients know, from their own side of the socket."""

import time
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Acknowledged(NamedTuple):
    seat: int
    command: Any


class Seen(NamedTuple):
    version: int
    seat: int
    view: Any


@dataclass
class TableHistory:
    acknowledged: list[Acknowledged] = field(default_factory=list)
    seen: list[Seen] = field(default_factory=list)


@dataclass
class History:
    tables: dict[str, TableHistory] = field(default_factory=lambda: defaultdict(TableHistory))
    waits: list[tuple[float, float]] = field(default_factory=list)
    """From when to when somebody waited: for a table to open, or for a move to reach every seat."""
    errors: list[str] = field(default_factory=list)
    unfinished_waits: list[float] = field(default_factory=list)
    """When each began."""

    @contextmanager
    def waiting(self):
        began = time.monotonic()
        self.unfinished_waits.append(began)
        try:
            yield
        finally:
            self.unfinished_waits.remove(began)
            self.waits.append((began, time.monotonic()))

    def has_answered_all_before(self, moment):
        return all(began >= moment for began in self.unfinished_waits)
