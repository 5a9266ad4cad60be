from kahvehane.runtime.database import Database
from kahvehane.runtime.service import Service
from kahvehane_lobby.feature import Feature
from kahvehane_lobby.seasons.handlers import SeasonHandlers


async def serve(service: Service, database: Database) -> None:
    await service.serve_all(SeasonHandlers(database))


FEATURE = Feature(serve)
