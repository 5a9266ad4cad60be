"""Chat storage: a stream with a limited age, and a subject for each player at each table."""

import asyncio
import time
from collections import Counter, OrderedDict
from collections.abc import AsyncIterator
from contextlib import suppress

from msgspec import Struct, json

from kahvehane.contracts.chat import Line
from kahvehane.log.streams import (
    CHAT_KEPT_LINES,
    CHAT_STREAM,
    Conflict,
    chat_subject,
    read_last,
    read_next,
    write_after,
)
from kahvehane.messaging.bus import Bus

_CACHED_TABLES = 500
_CACHED_SECONDS = 60


class Said(Struct, frozen=True, omit_defaults=True):
    id: str
    table: str
    player: str
    at: int
    text: str
    remark: str | None = None
    phrase: str | None = None
    """Where formats 1 and 2 stored some remarks."""

    def as_line(self, number: int) -> Line:
        return Line.of(number, self.table, self.player, self.at, self.text, self.remark or self.phrase)


class _CachedChat:
    """One table's lines, as far as they have been read."""

    def __init__(self) -> None:
        self.lines: dict[int, Said] = {}
        self.reading = asyncio.Lock()
        self.expires = time.monotonic() + _CACHED_SECONDS


class ChatLog:
    """Reads and appends lines of chat."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._cache: OrderedDict[str, _CachedChat] = OrderedDict()

    async def at_table(self, table: str) -> dict[int, Said]:
        """A table's lines by number. Its readers share a cache, so each asks NATS only for what is new.

        For up to a minute, this can hold lines that have been purged.
        """
        chat = self._cached(table)
        async with chat.reading:
            async for number, said in self.read(chat_subject(table), after=max(chat.lines, default=0)):
                chat.lines[number] = said
            chat.lines = _still_kept(chat.lines)
            return dict(chat.lines)

    async def read(self, subject: str, after: int) -> AsyncIterator[tuple[int, Said]]:
        while stored := await read_next(self._bus, CHAT_STREAM, subject, after):
            after = stored.seq
            yield stored.seq, json.decode(stored.data, type=Said)

    async def append_once(self, said: Said) -> Line:
        """A line whose id its speaker has used, among their lines that are kept, is not stored again."""
        subject = chat_subject(said.table, said.player)
        while True:
            last = await read_last(self._bus, CHAT_STREAM, subject)
            for number, earlier in (await self.at_table(said.table)).items():
                if (earlier.player, earlier.id) == (said.player, said.id):
                    return earlier.as_line(number)
            with suppress(Conflict):
                number = await write_after(self._bus, subject, last.seq if last else 0, json.encode(said))
                return said.as_line(number)

    def _cached(self, table: str) -> _CachedChat:
        while self._cache:
            oldest = next(iter(self._cache.values()))
            if oldest.expires > time.monotonic() and len(self._cache) <= _CACHED_TABLES:
                break
            self._cache.popitem(last=False)
        return self._cache.setdefault(table, _CachedChat())


async def purge_chat(bus: Bus, player: str) -> None:
    await bus.jetstream.purge_stream(CHAT_STREAM, subject=chat_subject("*", player))


def _still_kept(lines: dict[int, Said]) -> dict[int, Said]:
    """The stream keeps only each player's latest lines at a table."""
    left = Counter(said.player for said in lines.values())
    kept = {}
    for number, said in lines.items():
        if left[said.player] <= CHAT_KEPT_LINES:
            kept[number] = said
        left[said.player] -= 1
    return kept
