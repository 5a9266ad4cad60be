from kahvehane.config.lifetimes import PERFORMANCE, PRUNE_EVERY
from kahvehane.contracts.performance import MINUTE
from kahvehane.log.playtime import PlayTime, wall_time_before
from kahvehane.runtime.database import Database, database_of
from kahvehane.runtime.service import Service
from kahvehane_clock.performance.lag import LagRecorder
from kahvehane_clock.performance.minutes import Minutes
from kahvehane_clock.performance.outages import OutageRecorder


async def serve(service: Service, playtime: PlayTime) -> None:
    database = await database_of(service, connections=2)  # of its own, so that no tick waits for a chart
    await service.serve_all(Minutes(database))
    service.every(LagRecorder.EVERY, LagRecorder(database, service.bus).record)
    service.every(OutageRecorder.EVERY, OutageRecorder(database, service.bus, playtime).record)
    service.every(PRUNE_EVERY, lambda: prune(database))


async def prune(database: Database) -> None:
    oldest = wall_time_before(PERFORMANCE)
    await database.prune("gateway_minutes", "minute < %s", oldest // MINUTE)
    await database.prune("lag_minutes", "minute < %s", oldest // MINUTE)
    await database.prune("outages", "until < %s", oldest)
