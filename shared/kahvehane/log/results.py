"""The results stream. Tables end side by side, but Elo needs one order: this stream is that order.

A result holds all that rewards depend on, so that folding it again, years later, gives the same figures.
"""

import asyncio
from contextlib import suppress

from msgspec import DecodeError, Struct, json

from kahvehane.log.archived_results import ARCHIVED_RESULT, ResultArchive, ResultArchiveByCall, read_boundary
from kahvehane.log.commit import require_known_format
from kahvehane.log.streams import RESULT_STREAM, Conflict, read_last, read_next, write_after
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.table.events import Outcome, Setup

RESULT_FORMAT = 1
EVERY_RESULT = "result.>"
READ_AT_ONCE = 500
_ARCHIVE_ANSWERS_WITHIN = 1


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


class Lost(Struct, frozen=True):
    """Stands for an archived entry whose loss the operator has accepted."""


Entry = Result | Annulment | Unreadable | Lost
_decode = json.Decoder(Result | Annulment).decode


def _read(data: bytes | None) -> Entry:
    if data is None:
        return Lost()
    try:
        require_known_format(data, RESULT_FORMAT)
        entry: Result | Annulment = _decode(data)
    except (DecodeError, UnicodeDecodeError, RecursionError) as fault:
        return Unreadable(str(fault))
    return entry


def _result_in(data: bytes | None) -> Result | None:
    return entry if isinstance(entry := _read(data), Result) else None


class ResultLog:
    """Appends to the results stream, and reads it, whether JetStream or the archive holds an entry.

    Without an `archive`, it asks projections for what has left JetStream.
    """

    def __init__(self, bus: Bus, archive: ResultArchive | None = None) -> None:
        self._bus = bus
        self._archive = archive or ResultArchiveByCall(bus)
        self._has_index = archive is not None

    async def append(self, result: Result) -> None:
        """A table's first result stands, however often and by whomever it is appended."""
        with suppress(Conflict):
            await self._write_once(f"result.{result.table}", result)

    async def annul(self, annulment: Annulment) -> None:
        """Raises `Conflict` if it has been annulled before."""
        await self._write_once(f"result.{annulment.result.table}.annulled", annulment)

    async def _write_once(self, subject: str, entry: Result | Annulment) -> None:
        if await self._first_on(subject) is not None:  # compare-and-set cannot see an archived entry
            raise Conflict
        await write_after(self._bus, subject, 0, json.encode(entry))

    async def of(self, table: str) -> Result | None:
        return _result_in(await self._first_on(f"result.{table}"))

    async def has(self, table: str) -> bool:
        return await self._first_on(f"result.{table}") is not None

    async def is_annulled(self, table: str) -> bool:
        return await self._first_on(f"result.{table}.annulled") is not None

    async def _first_on(self, subject: str) -> bytes | None:
        """A writer that was frozen for days can append a second entry, so the index has the last word."""
        stored = await read_last(self._bus, RESULT_STREAM, subject)
        if stored and not self._has_index:
            return stored.data
        archived = await self._archive.result_on(subject)
        return stored.data if stored and archived is None else archived

    async def in_stream(self, table: str) -> Result | None:
        stored = await read_last(self._bus, RESULT_STREAM, f"result.{table}")
        return _result_in(stored.data) if stored else None

    async def in_archive_if_it_answers(self, table: str, last_commit_at: int = 0) -> Result | None:
        """For a table that is most likely new or in play, and so must not wait for projections."""
        with suppress(Unavailable, TimeoutError):
            async with asyncio.timeout(_ARCHIVE_ANSWERS_WITHIN):
                boundary = await read_boundary(self._bus)
                if boundary and last_commit_at <= boundary.commits_until:
                    return _result_in(await ARCHIVED_RESULT.ask(self._bus, f"result.{table}"))
        return None

    async def length(self) -> int:
        if last := await read_last(self._bus, RESULT_STREAM, EVERY_RESULT):
            return last.seq
        boundary = await read_boundary(self._bus)
        return boundary.sequence if boundary else 0

    async def after(self, position: int, until: int) -> dict[int, Entry]:
        """The next few, by sequence."""
        end = min(until, position + READ_AT_ONCE)
        if end <= position:
            return {}
        found = await self._in_stream(position, position + 1)
        if position + 1 in found:
            found |= await self._in_stream(position + 1, end)
        if list(found) == list(range(position + 1, end + 1)):
            return found
        if archived := await self._archive.results_after(position):
            return {each.sequence: _read(each.data) for each in archived if each.sequence <= end}
        if (boundary := await read_boundary(self._bus)) and boundary.sequence > position:
            raise Unavailable(f"the archive's index lacks result {position + 1}; run `kahvehane rebuild`")
        if not found:
            raise Unavailable("the results stream is catching up")
        return {min(found): found[min(found)]}

    async def _in_stream(self, position: int, end: int) -> dict[int, Entry]:
        reads = (read_next(self._bus, RESULT_STREAM, EVERY_RESULT, n) for n in range(position, end))
        return {stored.seq: _read(stored.data) for stored in await asyncio.gather(*reads) if stored}
