"""Keeping the commits of archived tables from consumers."""

import time

from kahvehane.log.commit import Commit
from kahvehane.log.endings import offers_rematch
from kahvehane.log.playtime import wall_time
from kahvehane.log.tables import ARCHIVED_AMONG
from kahvehane.messaging.bus import Bus, Unavailable

_FRESH_FOR = 3000
"""Milliseconds. A commit cannot be archived, purged and brought back sooner."""
_ANSWER_WITHIN = 1
_PAUSE_AFTER_SILENCE = 10


class RemnantFilter:
    """Asks the archive's index about commits that are not fresh, so a consumer that keeps up asks nothing.

    While the index does not answer, all commits pass, because no consumer may wait for another service.
    A remnant is then a repeat, and the archiver mends whatever it caused before purging it.
    """

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._paused_until = 0.0

    async def remnant_tables(self, commits: list[Commit]) -> set[str]:
        fresh_since = wall_time() - _FRESH_FOR
        tables = {each.table for each in commits if each.at < fresh_since and not offers_rematch(each)}
        if not tables or time.monotonic() < self._paused_until:
            return set()
        try:
            return await ARCHIVED_AMONG.ask(self._bus, list(tables), _ANSWER_WITHIN)
        except Unavailable:
            self._paused_until = time.monotonic() + _PAUSE_AFTER_SILENCE
            return set()
