from kahvehane.log.results import EVERY_RESULT
from kahvehane.log.tournaments import EVERY_TOURNAMENT
from kahvehane.runtime.database import database_of
from kahvehane.runtime.outbox import Outbox
from kahvehane.runtime.service import running
from kahvehane_tournaments.director import FOLLOW_EVERY, Director
from kahvehane_tournaments.handlers import Handlers
from kahvehane_tournaments.index import TournamentIndex
from kahvehane_tournaments.organising import OrganisersHandlers
from kahvehane_tournaments.repository import TournamentRepository
from kahvehane_tournaments.results import ResultFollower
from kahvehane_tournaments.schedule import Schedule
from kahvehane_tournaments.seasons import SeasonTables
from kahvehane_tournaments.seeding import Seeding


async def main() -> None:
    async with running("tournaments") as service:
        database = await database_of(service)
        bus = service.bus
        repository = TournamentRepository(bus)
        index = TournamentIndex(database, bus, repository)
        seasons = SeasonTables(database, bus, service.settings.timezone)
        seeding = Seeding(bus, seasons)
        director = Director(bus, service.settings, await service.playtime(), database, repository, seeding)
        handlers = (Handlers(bus, repository, index, director), OrganisersHandlers(bus, repository, seeding))
        await service.serve_all(*handlers, index, seasons, director)

        results = ResultFollower(database, bus, repository)
        for follower in (index, director):
            await service.follow(
                follower.catch_up, after=EVERY_TOURNAMENT, at_least_every=FOLLOW_EVERY, rest=0.1
            )
        service.every(10, index.count_active)
        await service.follow(results.catch_up, after=EVERY_RESULT, at_least_every=5, rest=0.5)
        service.every(60, Schedule(bus, service.settings, repository).create_due)
        service.every(Outbox.SEND_EVERY, Outbox(database, bus).send)
