"""Table chat. It has a stream of its own, which forgets: a subject for each player at each table."""

from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress

from msgspec import Struct, json

from kahvehane.api.company import Chat, Line, Phrase
from kahvehane.bus import Bus
from kahvehane.ids import TableId
from kahvehane.log.streams import (
    CHAT_STREAM,
    Conflict,
    Stored,
    chat_subject,
    read_last,
    read_next,
    write_after,
)
from kahvehane.messages import By
from kahvehane.messages.lobby import Hearing, Saying
from kahvehane.messages.referee import AtTable, referee_of
from kahvehane.playtime import wall_time
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane.table.decide import seat_held
from kahvehane_lobby.company.blocks import Blocks
from kahvehane_lobby.people.sessions import no_session, sanctioned
from kahvehane_lobby.text import clean_text

PAGE = 200

_MUTED = "SELECT nullif(muted_until, 'infinity') FROM players WHERE id = %s AND muted_until > now()"


class _Said(Struct, frozen=True):
    id: str
    table: str
    player: str
    at: int
    text: str
    phrase: Phrase | None


class TableTalk:
    def __init__(self, database: Database, bus: Bus, blocks: Blocks) -> None:
        self._database = database
        self._bus = bus
        self._blocks = blocks

    async def say(self, call: By[Saying]) -> Line:
        table, say = call.wish.table, call.wish.say
        if say.phrase and say.text:
            raise Refused("malformed", "a line has either a text or a phrase")
        said = _Said(
            say.id, table, call.player, wall_time(), "" if say.phrase else clean_text(say.text), say.phrase
        )
        view = await referee_of(TableId.parse(table).game).view.ask(self._bus, AtTable(table, call.player))
        seat_held(view.table, call.player)
        for (until,) in await self._database.rows(_MUTED, call.player):
            raise sanctioned("muted", until)
        line = await self._store(said)
        # An erasure may have purged their lines just before this one was stored.
        if await self._database.rows("SELECT 1 FROM players WHERE id = %s AND name = ''", call.player):
            await purge_chat(self._bus, call.player)
            raise no_session()
        return line

    async def _store(self, said: _Said) -> Line:
        subject = chat_subject(said.table, said.player)
        data = json.encode(said)
        while True:
            last = await read_last(self._bus, CHAT_STREAM, subject)
            if last and json.decode(last.data, type=_Said).id == said.id:
                return _line(last)
            with suppress(Conflict):
                sequence = await write_after(self._bus, subject, last.seq if last else 0, data)
                return _line(Stored(sequence, data))

    async def hear(self, call: Hearing) -> Chat:
        lines = [line async for line in self.lines(chat_subject(call.table), call.after)]
        blocked = await self._blocks.made_by(call.listener) if lines and call.listener else set()
        return Chat([line for line in lines if line.player not in blocked])

    async def said_by(self, call: By[int]) -> Chat:
        return Chat([line async for line in self.lines(chat_subject("*", call.player), call.wish)])

    async def latest(self, subject: str, count: int) -> list[Line]:
        kept: deque[Line] = deque(maxlen=count)
        while page := [line async for line in self.lines(subject, kept[-1].number if kept else 0)]:
            kept.extend(page)
        return list(kept)

    async def lines(self, subject: str, after: int = 0) -> AsyncIterator[Line]:
        for _ in range(PAGE):
            if not (stored := await read_next(self._bus, CHAT_STREAM, subject, after)):
                return
            after = stored.seq
            yield _line(stored)


async def purge_chat(bus: Bus, player: str) -> None:
    await bus.jetstream.purge_stream(CHAT_STREAM, subject=chat_subject("*", player))


def _line(stored: Stored) -> Line:
    said = json.decode(stored.data, type=_Said)
    return Line(stored.seq, said.table, said.player, said.at, said.text, said.phrase)
