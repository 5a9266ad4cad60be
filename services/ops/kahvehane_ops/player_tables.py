"""Finding a player by name, and the tables that they sat at around a time, for an operator's command."""

from typing import NamedTuple

from click import ClickException

from kahvehane.runtime.database import Database
from kahvehane_lobby.accounts.names import PLAIN_NAME, key_of, search_key_of, skeleton_of

_MOST_LISTED = 10

# As at sign-in. A player's id does too.
_ACCOUNT = """
    SELECT id, name FROM players
    WHERE id = %(name)s OR name_key = %(key)s OR skeleton = %(skeleton)s
       OR former_skeletons @> ARRAY[%(skeleton)s::text]
    ORDER BY id = %(name)s DESC, name = %(name)s DESC, name_key = %(key)s DESC NULLS LAST, registered_at
    LIMIT 1
"""
# A guest's name has no key, and is not theirs alone. SQL cannot fold its case as `key_of` does.
_GUEST_NAMES = "SELECT DISTINCT name FROM players WHERE registered_at IS NULL AND name <> ''"
_GUESTS = "SELECT id, name FROM players WHERE registered_at IS NULL AND name = ANY(%s)"
_ALIKE = f"""
    SELECT name FROM players WHERE registered_at IS NOT NULL AND starts_with({PLAIN_NAME}, %s)
    ORDER BY name LIMIT %s
"""
_SITTINGS = """
    SELECT player, table_id AS "table", opened_at, ended_at FROM seats JOIN tables USING (table_id)
    WHERE player = ANY(%(players)s) AND seat IS NOT NULL
"""
_DURING = f"""
    {_SITTINGS} AND opened_at < %(until)s AND (ended_at IS NULL OR ended_at >= %(since)s) ORDER BY opened_at
"""
_NEAREST = f"""
    ({_SITTINGS} AND ended_at < %(since)s ORDER BY ended_at DESC LIMIT 1)
    UNION ALL ({_SITTINGS} AND opened_at >= %(until)s ORDER BY opened_at LIMIT 1)
"""


class Sitting(NamedTuple):
    player: str
    table: str
    opened_at: int
    ended_at: int | None


async def players_called(lobby: Database, typed: str) -> dict[str, str]:
    """Names by id: the account that this name signs in to, or else every guest who has it."""
    name = typed.encode(errors="replace").decode()
    if account := await lobby.rows(_ACCOUNT, name=name, key=key_of(name), skeleton=skeleton_of(name)):
        return dict(account)
    spellings = [each for each in await lobby.column(_GUEST_NAMES) if skeleton_of(each) == skeleton_of(name)]
    if guests := await lobby.rows(_GUESTS, spellings):
        return dict(guests)
    alike = await lobby.column(_ALIKE, search_key_of(name), _MOST_LISTED) if name.strip() else []
    hint = f"; did you mean {' or '.join(map(repr, alike))}?" if alike else ""
    raise ClickException(f"no player is called {typed!r}{hint}")


async def sittings_during(projections: Database, players: list[str], since: int, until: int) -> list[Sitting]:
    return await projections.objects(Sitting, _DURING, players=players, since=since, until=until)


async def sittings_nearest(
    projections: Database, players: list[str], since: int, until: int
) -> list[Sitting]:
    """The last before that time, and the first after it."""
    return await projections.objects(Sitting, _NEAREST, players=players, since=since, until=until)
