"""Saved answers to requests that had an `Idempotency-Key`, shared by every gateway."""

from kahvehane.contracts import Nothing
from kahvehane.contracts.idempotency import SealedAnswer
from kahvehane.runtime.database import Database


class SavedAnswers:
    """The table of encrypted answers."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, lookup: bytes) -> bytes:
        found = await self._database.rows("SELECT sealed FROM answers WHERE lookup = %s", lookup)
        return bytes(found[0][0]) if found else b""

    async def save(self, call: SealedAnswer) -> Nothing:
        statement = "INSERT INTO answers (lookup, sealed) VALUES (%s, %s) ON CONFLICT DO NOTHING"
        await self._database.rows(statement, call.lookup, call.sealed)
        return Nothing()
