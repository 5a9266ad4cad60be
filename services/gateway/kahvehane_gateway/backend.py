"""The questions that pages, the API and sockets all ask of other services."""

from collections.abc import Iterable

from aiohttp import web

from kahvehane import messages
from kahvehane.api.frames import View
from kahvehane.api.players import Player
from kahvehane.bus import Bus
from kahvehane.ids import TableId
from kahvehane.messages import AtTable, referee_of
from kahvehane.refusal import Refused

SESSION_COOKIE = "kahvehane_session"


class Backend:
    def __init__(self, bus: Bus) -> None:
        self.bus = bus

    async def visitor(self, request: web.Request) -> Player | None:
        """Who is asking. A forgotten cookie makes a stranger; a program with a wrong token is told."""
        if authorization := request.headers.get("Authorization"):
            return await self._holder(authorization.removeprefix("Bearer "))
        if token := request.cookies.get(SESSION_COOKIE):
            try:
                return await self._holder(token)
            except Refused as refused:
                if refused.code != "no_session":
                    raise
        return None

    async def player(self, request: web.Request) -> Player:
        if player := await self.visitor(request):
            return player
        raise Refused("no_session", "become a guest first: POST /api/guests")

    async def names(self, players: Iterable[str]) -> dict[str, str]:
        return {each.id: each.name for each in await messages.PLAYERS.ask(self.bus, sorted(set(players)))}

    async def view(self, table: TableId, player: Player | None) -> View:
        return await referee_of(table.game).view.ask(
            self.bus, AtTable(str(table), player.id if player else None)
        )

    async def _holder(self, token: str) -> Player:
        if not token.isascii():
            raise Refused("no_session", "this token belongs to nobody")
        return await messages.WHO_HOLDS.ask(self.bus, token)


def table_of(request: web.Request) -> TableId:
    table = TableId.parse(request.match_info["table"])
    referee_of(table.game)  # refuses a game that is not played here
    return table
