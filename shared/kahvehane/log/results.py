"""The results stream. Tables end side by side, but Elo needs one order: this stream is that order.

A result holds all that rewards depend on, so that folding it again, years later, gives the same figures.
"""

import asyncio
from contextlib import suppress

from msgspec import DecodeError, Struct, json

from kahvehane.log.commit import require_known_format
from kahvehane.log.streams import RESULT_STREAM, Conflict, read_last, read_next, write_after
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.table.events import Outcome, Setup

RESULT_FORMAT = 1
EVERY_RESULT = "result.>"
READ_AT_ONCE = 500


class RewardSettings(Struct, frozen=True):
    """The operator's reward settings, as they stood."""

    win: int
    finish: int
    daily_matches: int
    early_turns: int
    timezone: str


class ResultSeat(Struct, frozen=True, omit_defaults=True):
    player: str
    registered: bool = False
    computer: bool = False
    absent: bool = False
    bot: bool = False
    """A bot account, and not the site's own computer."""


class Result(Struct, frozen=True, tag="result"):
    table: str
    ended_at: int
    setup: Setup
    seats: tuple[ResultSeat, ...]
    outcome: Outcome
    turns: int
    terms: RewardSettings
    restored: bool = False
    format: int = RESULT_FORMAT


class Annulment(Struct, frozen=True, tag="annulment"):
    """An operator's correction. The result stays where it is, and this takes back what it gave."""

    result: Result
    at: int
    reason: str = ""
    """Only an old one has it. The lobby keeps the reason with the act, which has the same time."""
    format: int = RESULT_FORMAT


class Unreadable(Struct, frozen=True):
    """Stands for a message that is neither. Readers pass over it, and `audit` names it."""

    cause: str


Entry = Result | Annulment | Unreadable
_decode = json.Decoder(Result | Annulment).decode


def _read(data: bytes) -> Entry:
    try:
        require_known_format(data, RESULT_FORMAT)
        entry: Result | Annulment = _decode(data)
    except (DecodeError, UnicodeDecodeError, RecursionError) as fault:
        return Unreadable(str(fault))
    return entry


class ResultLog:
    """Appends to the results stream, and reads it."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def append(self, result: Result) -> None:
        """A table's first result stands, however often and by whomever it is appended."""
        with suppress(Conflict):
            await write_after(self._bus, f"result.{result.table}", 0, json.encode(result))

    async def annul(self, annulment: Annulment) -> None:
        """Raises `Conflict` if it has been annulled before."""
        await write_after(self._bus, f"result.{annulment.result.table}.annulled", 0, json.encode(annulment))

    async def of(self, table: str) -> Result | None:
        stored = await read_last(self._bus, RESULT_STREAM, f"result.{table}")
        return entry if stored and isinstance(entry := _read(stored.data), Result) else None

    async def has(self, table: str) -> bool:
        return await read_last(self._bus, RESULT_STREAM, f"result.{table}") is not None

    async def is_annulled(self, table: str) -> bool:
        return await read_last(self._bus, RESULT_STREAM, f"result.{table}.annulled") is not None

    async def length(self) -> int:
        last = await read_last(self._bus, RESULT_STREAM, EVERY_RESULT)
        return last.seq if last else 0

    async def after(self, position: int, until: int) -> dict[int, Entry]:
        """The next few, by sequence."""
        end = min(until, position + READ_AT_ONCE)
        reads = (read_next(self._bus, RESULT_STREAM, EVERY_RESULT, n) for n in range(position, end))
        results = {}
        for stored in await asyncio.gather(*reads):
            if not stored:
                raise Unavailable("the results stream is catching up")
            results[stored.seq] = _read(stored.data)
        return results
