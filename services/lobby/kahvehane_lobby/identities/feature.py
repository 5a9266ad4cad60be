from kahvehane.config.settings import Settings
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.service import Service
from kahvehane_lobby.feature import Feature, list_of
from kahvehane_lobby.identities.signing_in import IDENTITY_HASH, Identities

# Or a banned or muted player could erase the account, and sign in again with a new one.
_KEEP_WHILE_RESTRICTED = f"""
    INSERT INTO restricted_identities SELECT {IDENTITY_HASH}, player
    FROM identities JOIN players ON id = player
    WHERE player = %s AND greatest(banned_until, muted_until) > now()
    ON CONFLICT (hash) DO UPDATE SET player = excluded.player
"""
_IS_OVER = "(SELECT greatest(banned_until, muted_until) < now() FROM players WHERE id = player)"
EXPORT = {"identities": list_of("SELECT issuer, subject FROM identities WHERE player = id")}


async def serve(service: Service, database: Database) -> None:
    await service.serve_all(Identities(database, service.bus, service.settings))


async def erase(transaction: Transaction, player: str) -> None:
    await transaction.rows(_KEEP_WHILE_RESTRICTED, player)
    await transaction.rows("DELETE FROM identities WHERE player = %s", player)


async def prune(database: Database, _settings: Settings) -> None:
    await database.prune("restricted_identities", _IS_OVER)


FEATURE = Feature(serve, EXPORT, erase, prune=prune)
