"""Who the players are at the portal. It is looked up at each reading, so that an erasure leaves no copy."""

from msgspec.structs import replace

from kahvehane.contracts import portal
from kahvehane.contracts.accounts import NO_SUCH_PLAYER, Player
from kahvehane.contracts.portal import Feed, FeedEntry, FeedPlayer
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane_lobby.accounts.sessions import PLAYER_COLUMNS

_KNOWN = "identities JOIN players ON id = player WHERE issuer = %s AND name <> ''"


class Subjects:
    """The handlers that join players to their subjects at one issuer."""

    def __init__(self, database: Database, bus: Bus, issuer: str) -> None:
        self._database = database
        self._bus = bus
        self._issuer = issuer

    @handles(portal.FEED)
    async def feed(self, after: int) -> Feed:
        entries = await portal.FEED_ENTRIES.ask(self._bus, after)
        return Feed(await self.added_to(entries), entries[-1].sequence if entries else after)

    @handles(portal.PLAYER_WITH_SUBJECT)
    async def player_with(self, subject: str) -> Player:
        query = f"SELECT {PLAYER_COLUMNS} FROM {_KNOWN} AND subject = %s"
        for player in await self._database.objects(Player, query, self._issuer, subject):
            return player
        raise NO_SUCH_PLAYER("nobody has signed in with this subject")

    async def added_to(self, entries: list[FeedEntry]) -> list[FeedEntry]:
        ids = list({player.id for entry in entries for player in entry.players})
        query = f"SELECT id, subject FROM {_KNOWN} AND player = ANY(%s)"
        subjects = dict(await self._database.rows(query, self._issuer, ids))

        def with_subject(player: FeedPlayer) -> FeedPlayer:
            # The computer plays under the id of somebody who did not come.
            return player if player.kind == "computer" else replace(player, subject=subjects.get(player.id))

        return [replace(entry, players=[with_subject(each) for each in entry.players]) for entry in entries]
