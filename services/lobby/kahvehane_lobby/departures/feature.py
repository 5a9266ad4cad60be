from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import Database
from kahvehane.runtime.service import Service
from kahvehane_lobby.departures.standing import Departures
from kahvehane_lobby.feature import FINISH_EVERY, Feature


async def serve(service: Service, database: Database) -> None:
    service.every(FINISH_EVERY, Departures(database, service.bus).finish)


async def erase_elsewhere(database: Database, bus: Bus, player: str) -> None:
    await Departures(database, bus).withdraw_from_site(player)


FEATURE = Feature(serve, erase_elsewhere=erase_elsewhere)
