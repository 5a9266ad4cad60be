from kahvehane.config.lifetimes import PRUNE_EVERY
from kahvehane.runtime.database import database_of
from kahvehane.runtime.service import running
from kahvehane_clock.heartbeat import keep_time
from kahvehane_clock.performance import feature as performance
from kahvehane_clock.tournament_wakeups import TICK_EVERY, TournamentWakeups
from kahvehane_clock.wakeups import Wakeups


async def main() -> None:
    async with running("clock") as service:
        playtime = await service.playtime()
        database = await database_of(service)
        wakeups = Wakeups(database, service.bus, playtime)
        await service.consume(wakeups.note)
        service.keep_running(wakeups.keep_ticking)
        service.every(PRUNE_EVERY, wakeups.prune)
        service.every(10, wakeups.count_overdue)
        for_tournaments = TournamentWakeups(database, service.bus, playtime)
        await service.serve_all(for_tournaments)
        service.every(TICK_EVERY, for_tournaments.tick)
        service.every(PRUNE_EVERY, for_tournaments.prune)
        await performance.serve(service, playtime)
        service.keep_running(lambda: keep_time(service.bus, playtime))
