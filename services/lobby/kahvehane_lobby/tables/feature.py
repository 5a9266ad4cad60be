from kahvehane.config import lifetimes
from kahvehane.config.settings import Settings
from kahvehane.log.playtime import wall_time_before
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.service import Service
from kahvehane.table.state import Table
from kahvehane_lobby.feature import Feature, list_of
from kahvehane_lobby.tables.hosting import TableHost
from kahvehane_lobby.tables.listings import Listings
from kahvehane_lobby.tables.lookouts import Lookouts
from kahvehane_lobby.tables.pairing import Pairing
from kahvehane_lobby.tables.rematches import Rematches
from kahvehane_lobby.tables.states import TableStates
from kahvehane_lobby.tables.waiting import WaitingTables
from kahvehane_lobby.visits.feature import withdraw_calls

_IS_WAITING = "EXISTS (SELECT FROM table_states WHERE table_id = table_requests.table_id AND is_waiting)"
EXPORT = {
    "searches": list_of("SELECT game, options, rating, with_bots, since FROM seeks WHERE player = id"),
    "lookouts": list_of("SELECT game, at FROM lookouts WHERE player = id"),
}


async def serve(service: Service, database: Database) -> None:
    bus = service.bus
    host = TableHost(database, bus, service.settings)
    listings = Listings(database, bus)
    pairing = Pairing(database, bus, service.settings.pairing_seconds)
    await service.serve_all(host, Rematches(database, bus, host), listings, pairing)
    await service.serve_all(WaitingTables(database, bus), Lookouts(database))

    async def on_change(changed: list[Table]) -> None:
        await listings.announce_changes(changed)
        if waiting_no_more := [each.id for each in changed if each.round or each.outcome]:
            await withdraw_calls(database, waiting_no_more)

    await service.consume(TableStates(database, on_change).follow)


async def erase(transaction: Transaction, player: str) -> None:
    await transaction.rows("DELETE FROM seeks WHERE player = %s", player)
    await transaction.rows("DELETE FROM lookouts WHERE player = %s", player)


async def prune(database: Database, _settings: Settings) -> None:
    age = lifetimes.TABLE_REQUEST
    await database.prune("lookouts", "at < now() - %s", lifetimes.LOOKOUT)
    await database.prune("seeks", "seen_at < now() - %s", lifetimes.ABANDONED_SEEK)
    await database.prune("table_requests", f"created_at < now() - %s AND NOT {_IS_WAITING}", age)
    await database.prune("table_states", "ended_at < %s", wall_time_before(age))


FEATURE = Feature(
    serve,
    EXPORT,
    erase,
    prune=prune,
    keeps_guest=f"EXISTS (SELECT FROM table_requests WHERE host = id AND {_IS_WAITING})",
)
