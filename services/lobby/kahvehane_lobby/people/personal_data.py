"""All that the lobby holds about one player, for them to download."""

from typing import Any

from kahvehane.runtime.database import Database

_HELD = """
    SELECT jsonb_build_object(
        'id', id, 'name', name, 'created_at', created_at, 'registered_at', to_timestamp(registered_at / 1000),
        'sessions', (
            SELECT jsonb_agg(jsonb_build_object('label', label, 'since', to_timestamp(created_at / 1000)))
            FROM sessions WHERE player = id
        ),
        'appear_offline', appear_offline, 'challenges_from', challenges_from,
        'friends_and_requests', ARRAY(SELECT friend FROM friend_requests WHERE player = id),
        'clubs', (
            SELECT coalesce(jsonb_agg(jsonb_build_object('club', club, 'role', role, 'since', since)), '[]')
            FROM club_members WHERE player = id
        ),
        'bot', bot_since IS NOT NULL, 'moderator', is_moderator, 'avatar', avatar,
        'address_hashes', ARRAY(SELECT hash FROM addresses WHERE player = id),
        'latest_connections', ARRAY(
            SELECT jsonb_build_object('table', table_id, 'at', at, 'kind', kind) FROM socket_events
            WHERE player = id ORDER BY at DESC LIMIT 2000
        ),
        'blocked', ARRAY(SELECT blocked FROM blocks WHERE player = id),
        'reports', (
            SELECT coalesce(jsonb_agg(jsonb_build_object('player', accused, 'reason', reason)), '[]')
            FROM reports WHERE reporter = id
        )
    ) FROM players WHERE id = %s
"""


class PersonalData:
    """The lobby's part of a player's data download."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def held(self, player: str) -> dict[str, Any]:
        [(held,)] = await self._database.rows(_HELD, player)
        return dict(held)
