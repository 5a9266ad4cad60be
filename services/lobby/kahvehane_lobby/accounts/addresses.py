"""Network addresses. They are stored only as hashes, under a key that the database does not hold."""

import hmac
from datetime import timedelta

from kahvehane.config.settings import BadSetting, Settings, variable
from kahvehane.contracts.accounts import THIS_MACHINE, Player
from kahvehane.contracts.moderation import AddressGap
from kahvehane.runtime.database import Batch, Database
from kahvehane_lobby.accounts.sessions import PLAYER_COLUMNS

SHOWN = 50

_NOTE = """
    INSERT INTO addresses (player, hash, key_fingerprint) VALUES (%s, %s, %s)
    ON CONFLICT (player, hash) DO UPDATE SET at = now()
"""
_COVERAGE = """
    SELECT count(*) FILTER (WHERE player = %s), count(DISTINCT key_fingerprint)
    FROM addresses WHERE at > now() - %s
"""
_SAME_ADDRESS = f"""
    SELECT {PLAYER_COLUMNS} FROM players WHERE id IN (
        SELECT theirs.player FROM addresses AS mine JOIN addresses AS theirs USING (hash)
        WHERE mine.player = %s AND theirs.player <> mine.player AND least(mine.at, theirs.at) > now() - %s
    ) ORDER BY registered_at IS NULL, created_at DESC LIMIT %s
"""


def address_key(settings: Settings) -> bytes:
    """There is no default: a key that each process made up would hide that two accounts share an address."""
    if not settings.address_key:
        name = variable("address_key")
        raise BadSetting(
            f"{name} is not set: give every lobby the same random secret, there or in the file {name}_FILE"
        )
    return settings.address_key.encode()


class Addresses:
    """Hashes addresses, and remembers which players were made from each."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        self._kept_for = timedelta(days=settings.address_days)

    def hashed(self, address: str) -> str:
        return hmac.digest(address_key(self._settings), address.encode(), "sha256")[:16].hex()

    def noted(self, player: str, address: str) -> Batch:
        """Behind a proxy that is not trusted everybody comes from this machine, so that tells nothing."""
        return _NOTE, [] if address in ("", THIS_MACHINE) else [
            (player, self.hashed(address), self.hashed(""))
        ]

    async def shared_with(self, player: str) -> list[Player]:
        return await self._database.objects(Player, _SAME_ADDRESS, player, self._kept_for, SHOWN)

    async def gap_in_evidence(self, player: str) -> AddressGap | None:
        [(own, keys)] = await self._database.rows(_COVERAGE, player, self._kept_for)
        if not own:
            return "no_address"
        return "several_keys" if keys > 1 else None

    async def prune(self) -> None:
        await self._database.prune("addresses", "at < now() - %s", self._kept_for)
