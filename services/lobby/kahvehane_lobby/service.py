from kahvehane import messages
from kahvehane.log.consumer import consume
from kahvehane.runtime.database import database_of
from kahvehane.runtime.service import running
from kahvehane_lobby.hosting import Host
from kahvehane_lobby.listings import Listings
from kahvehane_lobby.players import Players


async def main() -> None:
    async with running("lobby") as service:
        database = await database_of(service)
        players, listings = Players(database), Listings(database)
        host = Host(database, service.bus, service.settings.max_open_tables)
        await service.serve(messages.ENTER, players.enter)
        await service.serve(messages.RENAME, players.rename)
        await service.serve(messages.WHO_HOLDS, players.who_holds)
        await service.serve(messages.PLAYERS, players.named)
        await service.serve(messages.HOST, host.host)
        await service.serve(messages.JOIN, host.join)
        await service.serve(messages.REMATCH, host.rematch)
        await service.serve(messages.OPEN_TABLES, listings.on_offer)
        await service.answer_probes(database.probe)
        service.keep_running(lambda: consume(service.bus, "lobby", listings.follow))
