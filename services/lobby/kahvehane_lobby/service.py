from kahvehane.config.lifetimes import PRUNE_EVERY
from kahvehane.runtime.database import database_of
from kahvehane.runtime.outbox import Outbox
from kahvehane.runtime.service import running
from kahvehane_lobby.erasure import Erasure
from kahvehane_lobby.feature import FINISH_EVERY, features
from kahvehane_lobby.pruning import prune
from kahvehane_lobby.queries import CombinedQueries


async def main() -> None:
    async with running("lobby") as service:
        database = await database_of(service)
        for feature in features():
            await feature.serve(service, database)
        erasure = Erasure(database, service.bus)
        await service.serve_all(erasure, CombinedQueries(database))
        service.every(FINISH_EVERY, erasure.finish)
        service.every(PRUNE_EVERY, lambda: prune(database, service.bus, service.settings))
        service.every(Outbox.SEND_EVERY, Outbox(database, service.bus).send)

        # Clocks stop when the probe is late, so it has a connection for which no request competes.
        probed = await database_of(service, connections=1)
        await service.answer_probes(probed.probe)
