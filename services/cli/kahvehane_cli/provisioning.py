"""Bringing streams that an earlier release made up to date."""

from kahvehane.bus import Bus
from kahvehane.log.remaking import make_purgeable, needs_remaking
from kahvehane.log.shards import shards_among, stream_names
from kahvehane.runtime.settings import Settings


async def finish_streams(bus: Bus, settings: Settings) -> list[int]:
    """Returns the shards that were made again, so that they can be archived."""
    old = [
        shard for shard in sorted(shards_among(await stream_names(bus))) if await needs_remaking(bus, shard)
    ]
    if old:
        from kahvehane_cli.archive_access import archive_lock  # `up` has no other use for a database driver

        async with archive_lock(settings.database_url, to_change=True):
            for shard in old:
                await make_purgeable(bus, shard)
    return old
