from kahvehane.config import lifetimes
from kahvehane.config.lifetimes import PRUNE_EVERY
from kahvehane.log.streams import CHAT_STREAM, chat_subject, read_last
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.database import Database
from kahvehane.runtime.service import Service
from kahvehane_lobby.chat.lines import TableChat
from kahvehane_lobby.chat.log import purge_chat
from kahvehane_lobby.feature import Feature

_LATELY_ERASED = "SELECT id FROM players WHERE name = '' AND erased_at > now() - %s"


async def serve(service: Service, database: Database) -> None:
    async def purge() -> None:
        await purge_again(database, service.bus)

    await service.serve_all(TableChat(database, service.bus))
    service.every(PRUNE_EVERY, purge)
    service.bus.on_gap.append(lambda: service.spawn(retry_on_outage(purge)))


async def erase_elsewhere(_database: Database, bus: Bus, player: str) -> None:
    await purge_chat(bus, player)


async def purge_again(database: Database, bus: Bus) -> None:
    """A crash of NATS can undo a purge. Readers leave such lines out meanwhile."""
    for player in await database.column(_LATELY_ERASED, lifetimes.CHAT):
        if await read_last(bus, CHAT_STREAM, chat_subject("*", player)):
            await purge_chat(bus, player)


FEATURE = Feature(serve, erase_elsewhere=erase_elsewhere)
