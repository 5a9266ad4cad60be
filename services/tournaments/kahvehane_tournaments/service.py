from kahvehane.contracts import tournaments
from kahvehane.log.results import EVERY_RESULT
from kahvehane.log.tournaments import EVERY_TOURNAMENT
from kahvehane.runtime.database import database_of
from kahvehane.runtime.service import running
from kahvehane_tournaments.director import Director
from kahvehane_tournaments.handlers import Handlers
from kahvehane_tournaments.index import TournamentIndex
from kahvehane_tournaments.repository import TournamentRepository
from kahvehane_tournaments.results import ResultFollower
from kahvehane_tournaments.schedule import Schedule


async def main() -> None:
    async with running("tournaments") as service:
        database = await database_of(service)
        bus = service.bus
        repository = TournamentRepository(bus)
        index = TournamentIndex(database, bus, repository)
        handlers = Handlers(bus, repository, index)
        await service.serve(tournaments.CREATE, handlers.create)
        await service.serve(tournaments.VIEW, handlers.view)
        await service.serve(tournaments.SUMMARY, handlers.summary)
        await service.serve(tournaments.CALL_OFF, handlers.call_off)
        await service.serve(tournaments.ENTER, handlers.enter)
        await service.serve(tournaments.CHECK_IN, handlers.check_in)
        await service.serve(tournaments.WITHDRAW, handlers.withdraw)
        await service.serve(tournaments.WITHDRAW_EVERYWHERE, handlers.withdraw_everywhere)
        await service.serve(tournaments.START, handlers.start)
        await service.serve(tournaments.REMOVE, handlers.remove)
        await service.serve(tournaments.AWARD, handlers.award)
        await service.serve(tournaments.CANCEL, handlers.cancel)
        await service.serve(tournaments.LIST, index.listed)
        await service.serve(tournaments.TROPHIES, index.trophies)
        await service.serve(tournaments.ENTERED_BY, index.entered_by)

        director = Director(bus, service.settings, await service.playtime(), repository, index)
        results = ResultFollower(database, bus, repository)
        await service.follow(director.look_after_all, after=EVERY_TOURNAMENT, at_least_every=1, rest=0.1)
        await service.follow(results.catch_up, after=EVERY_RESULT, at_least_every=5, rest=0.5)
        service.every(60, Schedule(bus, service.settings, repository).create_due)
