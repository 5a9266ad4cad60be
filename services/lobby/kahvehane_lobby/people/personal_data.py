"""All that the lobby holds about one player, for them to download."""

from typing import Any, LiteralString

from kahvehane.runtime.database import Database

_ACCOUNT = """
    SELECT jsonb_build_object(
        'id', id, 'name', name, 'created_at', created_at, 'registered_at', to_timestamp(registered_at / 1000),
        'appear_offline', appear_offline, 'challenges_from', challenges_from, 'avatar', avatar,
        'bot', bot_since IS NOT NULL, 'moderator', is_moderator,
        'friends_and_requests', ARRAY(SELECT friend FROM friend_requests WHERE player = id),
        'address_hashes', ARRAY(SELECT hash FROM addresses WHERE player = id),
        'blocked', ARRAY(SELECT blocked FROM blocks WHERE player = id),
        'expelled_from', ARRAY(SELECT club FROM club_expulsions WHERE player = id)
    ) FROM players WHERE id = %s
"""
_LISTS: dict[str, LiteralString] = {
    "sessions": "label, to_timestamp(created_at / 1000) AS since, used_at FROM sessions WHERE player = %s",
    "clubs": "club, role, since FROM club_members WHERE player = %s",
    "latest_connections": """
        table_id AS "table", at, kind, code FROM socket_events WHERE player = %s ORDER BY at DESC LIMIT 2000
    """,
    "reports": """
        accused AS player, reason, at, table_id AS "table", closed_at, reply FROM reports WHERE reporter = %s
    """,
    "searches": "game, options, rating, with_bots, since FROM seeks WHERE player = %s",
    "site_invitations": "label, uses, used, expires_at FROM invitations WHERE moderator = %s",
    "organised_tournaments": "id, name FROM tournaments WHERE organiser = %s",
    "tournament_reasons": "tournament, act, reason FROM tournament_reasons WHERE %s IN (author, about)",
}


class PersonalData:
    """The lobby's part of a player's data download."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def held(self, player: str) -> dict[str, Any]:
        [(held,)] = await self._database.rows(_ACCOUNT, player)
        for name, columns in _LISTS.items():
            query = f"SELECT to_jsonb(own) FROM (SELECT {columns}) AS own"
            held[name] = [row for (row,) in await self._database.rows(query, player)]
        return dict(held)
