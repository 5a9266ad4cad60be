"""Links for a person who has lost both password and recovery code. Each works once."""

from kahvehane.config import lifetimes
from kahvehane.contracts.accounts import RECOVERY_LINK_SPENT
from kahvehane.runtime.database import Batch, Queries
from kahvehane_lobby.accounts.sessions import hashed

_MAKE = """
    INSERT INTO recovery_links (player, secret_hash, moderator) VALUES (%s, %s, %s) ON CONFLICT (player)
    DO UPDATE SET secret_hash = excluded.secret_hash, moderator = excluded.moderator, at = now()
"""
# A moderator's link ends with their office, and never opens the account of another moderator.
_OWNER = """
    SELECT player FROM recovery_links JOIN players ON id = player
    WHERE secret_hash = %s AND at > now() - %s AND (
        moderator IS NULL
        OR (NOT is_moderator AND (SELECT maker.is_moderator FROM players AS maker WHERE maker.id = moderator))
    )
"""


def new_recovery_link(player: str, secret: str, moderator: str | None) -> Batch:
    """It replaces the player's last."""
    return _MAKE, [(player, hashed(secret), moderator)]


def delete_recovery_link(player: str) -> Batch:
    return "DELETE FROM recovery_links WHERE player = %s", [(player,)]


async def owner_of_link(source: Queries, secret: str) -> str:
    for player in await source.column(_OWNER, hashed(secret), lifetimes.RECOVERY_LINK):
        return str(player)
    raise RECOVERY_LINK_SPENT()
