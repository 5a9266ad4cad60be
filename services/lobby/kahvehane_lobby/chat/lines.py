"""Table chat: who may speak, and who hears what."""

from kahvehane.contracts import PlayerRequest
from kahvehane.contracts.chat import CHAT_OF_PLAYER, POST_CHAT, READ_CHAT, Chat, ChatPost, ChatQuery, Line
from kahvehane.contracts.referee import ViewRequest, referee_at
from kahvehane.log.playtime import wall_time
from kahvehane.log.streams import chat_subject
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane.table.decide import seat_held
from kahvehane_lobby.accounts.sessions import no_session, require_not_muted
from kahvehane_lobby.chat.log import ChatLog, Said, purge_chat

PAGE = 200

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

    @handles(POST_CHAT)
    async def post_line(self, call: PlayerRequest[ChatPost]) -> Line:
        post = call.body
        view = await referee_at(post.table).view.ask(self._bus, ViewRequest(post.table, call.player))
        seat_held(view.table, call.player)
        await require_not_muted(self._database, call.player)
        said = Said(post.id, post.table, call.player, wall_time(), post.text, post.remark)
        line = await self._log.append_once(said)
        # An erasure may have purged their lines just before this one was stored.
        if await self._database.rows("SELECT 1 FROM players WHERE id = %s AND name = ''", call.player):
            await purge_chat(self._bus, call.player)
            raise no_session()
        return line

    @handles(READ_CHAT)
    async def read_lines(self, call: ChatQuery) -> Chat:
        stored = await self._log.at_table(call.table)
        lines = [said.as_line(number) for number, said in stored.items() if number > call.after]
        if not lines:
            return Chat([])
        speakers = list({line.player for line in lines})
        unheard = await self._database.column(_ERASED_OR_BLOCKED, speakers, call.listener)
        return Chat([line for line in lines if line.player not in unheard])

    @handles(CHAT_OF_PLAYER)
    async def lines_of_player(self, call: PlayerRequest[int]) -> Chat:
        """A page of a player's lines at every table."""
        lines = []
        async for number, said in self._log.read(chat_subject("*", call.player), after=call.body):
            lines.append(said.as_line(number))
            if len(lines) == PAGE:
                break
        return Chat(lines)
