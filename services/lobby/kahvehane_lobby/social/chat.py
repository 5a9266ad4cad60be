"""Table chat: who may speak, and who hears what."""

from collections import deque

from kahvehane.contracts import PlayerRequest
from kahvehane.contracts.chat import Chat, ChatPost, ChatQuery, Line, Say
from kahvehane.contracts.referee import ViewRequest, referee_of
from kahvehane.contracts.text import clean_text
from kahvehane.log.playtime import wall_time
from kahvehane.log.streams import chat_subject
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.refusals import MALFORMED
from kahvehane.runtime.database import Database
from kahvehane.table.decide import seat_held
from kahvehane.table.ids import TableId
from kahvehane_lobby.people.sessions import no_session, sanctioned
from kahvehane_lobby.social import remarks
from kahvehane_lobby.social.chat_log import ChatLog, Said, purge_chat

PAGE = 200

_MUTED = (
    "SELECT nullif(muted_until, 'infinity'), mute_reason FROM players WHERE id = %s AND muted_until > now()"
)
_ERASED_OR_BLOCKED = """
    SELECT id FROM players WHERE id = ANY(%s)
    AND (name = '' OR EXISTS (SELECT FROM blocks WHERE player = %s AND blocked = id))
"""


class TableChat:
    """Handlers for posting and reading chat."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus
        self._log = ChatLog(bus)

    async def post_line(self, call: PlayerRequest[ChatPost]) -> Line:
        table = call.body.table
        say = call.body.say
        text = _text_of(say)
        view = await referee_of(TableId.parse(table).game).view.ask(
            self._bus, ViewRequest(table, call.player)
        )
        seat_held(view.table, call.player)
        for until, reason in await self._database.rows(_MUTED, call.player):
            raise sanctioned("muted", until, reason)
        said = Said(say.id, table, call.player, wall_time(), text, say.phrase, say.remark)
        line = await self._log.append_once(said)
        # An erasure may have purged their lines just before this one was stored.
        if await self._database.rows("SELECT 1 FROM players WHERE id = %s AND name = ''", call.player):
            await purge_chat(self._bus, call.player)
            raise no_session()
        return line

    async def read_lines(self, call: ChatQuery) -> Chat:
        stored = await self._log.at_table(call.table)
        lines = [said.as_line(number) for number, said in stored.items() if number > call.after]
        if not lines:
            return Chat([])
        speakers = list({line.player for line in lines})
        unheard = {each for (each,) in await self._database.rows(_ERASED_OR_BLOCKED, speakers, call.listener)}
        return Chat([line for line in lines if line.player not in unheard])

    async def lines_of_player(self, call: PlayerRequest[int]) -> Chat:
        """A page of a player's lines at every table."""
        lines = []
        async for number, said in self._log.read(chat_subject("*", call.player), after=call.body):
            lines.append(said.as_line(number))
            if len(lines) == PAGE:
                break
        return Chat(lines)

    async def latest(self, subject: str, count: int) -> list[Line]:
        kept: deque[Line] = deque(maxlen=count)
        async for number, said in self._log.read(subject, after=0):
            kept.append(said.as_line(number))
        return list(kept)


def _text_of(say: Say) -> str:
    if sum(map(bool, (say.text, say.phrase, say.remark))) > 1:
        raise MALFORMED("a line has only one of a text, a phrase and a remark")
    if say.remark:
        return remarks.WORDS[say.remark]
    return "" if say.phrase else clean_text(say.text)
