from kahvehane.config import lifetimes
from kahvehane.config.settings import Settings
from kahvehane.contracts.tables import VisitRequest
from kahvehane.log.playtime import wall_time
from kahvehane.runtime.database import Database, Queries, Transaction
from kahvehane_lobby.feature import Feature

CALL_EVERY = 2 * 60_000
"""How often somebody can be called to one place, in milliseconds."""

_VISIT = """
    WITH before AS (SELECT FROM visits WHERE place = %(place)s AND player = %(player)s AND until > now())
    INSERT INTO visits VALUES (%(place)s, %(player)s, now() + %(seconds)s * interval '1 second')
    ON CONFLICT (place, player) DO UPDATE SET until = excluded.until RETURNING EXISTS (TABLE before)
"""
_BELIEVED_FOR = 12


async def note_visit(database: Database, visit: VisitRequest) -> bool:
    """Returns whether they have just come or gone."""
    seconds = _BELIEVED_FOR if visit.here else 0
    [was_here] = await database.column(_VISIT, place=visit.place, player=visit.player, seconds=seconds)
    return bool(was_here != visit.here)


async def visitors_of(source: Queries, place: str) -> dict[str, bool]:
    """Each who has been there, with whether they are now. A program need never say either."""
    return dict(await source.rows("SELECT player, until > now() FROM visits WHERE place = %s", place))


def turn_of_call(every: int = CALL_EVERY) -> int:
    """Calls in the same period are the same notice."""
    return wall_time() // every


async def erase(transaction: Transaction, player: str) -> None:
    await transaction.rows("DELETE FROM visits WHERE player = %s", player)


async def prune(database: Database, _settings: Settings) -> None:
    await database.prune("visits", "until < now() - %s", lifetimes.VISIT)


FEATURE = Feature(erase=erase, prune=prune)
