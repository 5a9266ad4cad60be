from kahvehane import messages
from kahvehane.log.consumer import consume
from kahvehane.log.tables import TableLog
from kahvehane.runtime.database import database_of
from kahvehane.runtime.service import running
from kahvehane_projections.my_tables import TablesByPlayer
from kahvehane_projections.records import Records


async def main() -> None:
    async with running("projections") as service:
        database = await database_of(service)
        tables = TablesByPlayer(database)
        await service.serve(messages.TABLES_OF, tables.tables_of)
        await service.serve(messages.RECORD, Records(database, TableLog(service.bus)).part)
        service.keep_running(lambda: consume(service.bus, "projections", tables.follow))
