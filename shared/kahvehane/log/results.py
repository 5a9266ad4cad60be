"""The results stream. Tables end side by side, but Elo needs one order: this stream is that order.

A result holds all that rewards depend on, so that folding it again, years later, gives the same figures.
"""

import asyncio
from contextlib import suppress

from msgspec import Struct, json

from kahvehane.bus import Bus, Unavailable
from kahvehane.log.commit import FORMAT, require_known_format
from kahvehane.log.streams import RESULT_STREAM, Conflict, read_last, read_next, write_after
from kahvehane.table.events import Outcome, Setup

EVERY_RESULT = "result.>"
READ_AT_ONCE = 500


class Terms(Struct, frozen=True):
    """The operator's reward settings, as they stood."""

    win: int
    finish: int
    daily_matches: int
    early_turns: int
    timezone: str


class Party(Struct, frozen=True, omit_defaults=True):
    player: str
    registered: bool = False
    computer: bool = False
    absent: bool = False


class Result(Struct, frozen=True, tag="result"):
    table: str
    ended_at: int
    setup: Setup
    seats: tuple[Party, ...]
    outcome: Outcome
    turns: int
    terms: Terms
    format: int = FORMAT


_result = json.Decoder(Result).decode


class ResultLog:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def append(self, result: Result) -> None:
        """A table's first result stands, however often and by whomever it is appended."""
        with suppress(Conflict):
            await write_after(self._bus, f"result.{result.table}", 0, json.encode(result))

    async def length(self) -> int:
        last = await read_last(self._bus, RESULT_STREAM, EVERY_RESULT)
        return last.seq if last else 0

    async def after(self, position: int) -> dict[int, Result]:
        """The next few, by sequence."""
        end = min(await self.length(), position + READ_AT_ONCE)
        reads = (read_next(self._bus, RESULT_STREAM, EVERY_RESULT, n) for n in range(position, end))
        results = {}
        for stored in await asyncio.gather(*reads):
            if not stored:
                raise Unavailable("the results stream is catching up")
            require_known_format(stored.data)
            results[stored.seq] = _result(stored.data)
        return results
