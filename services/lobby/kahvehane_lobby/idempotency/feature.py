from kahvehane.config import lifetimes
from kahvehane.config.settings import Settings
from kahvehane.contracts import Nothing
from kahvehane.contracts.idempotency import FIND_ANSWER, SAVE_ANSWER, SealedAnswer
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane.runtime.service import Service
from kahvehane_lobby.feature import Feature


class SavedAnswers:
    """The table of encrypted answers."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @handles(FIND_ANSWER)
    async def find(self, lookup: bytes) -> bytes:
        found = await self._database.column("SELECT sealed FROM answers WHERE lookup = %s", lookup)
        return bytes(found[0]) if found else b""

    @handles(SAVE_ANSWER)
    async def save(self, call: SealedAnswer) -> Nothing:
        statement = "INSERT INTO answers (lookup, sealed) VALUES (%s, %s) ON CONFLICT DO NOTHING"
        await self._database.rows(statement, call.lookup, call.sealed)
        return Nothing()


async def serve(service: Service, database: Database) -> None:
    await service.serve_all(SavedAnswers(database))


async def prune(database: Database, _settings: Settings) -> None:
    await database.prune("answers", "at < now() - %s", lifetimes.SAVED_ANSWER)


FEATURE = Feature(serve, prune=prune)
