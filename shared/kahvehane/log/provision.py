"""Making the streams. Only administration may: a service can neither make, reshape nor delete one."""

from nats.js.api import RePublish, StoreCompression, StreamConfig

from kahvehane.config.settings import BadSetting
from kahvehane.log.shards import stream_names
from kahvehane.log.streams import (
    BEAT_STREAM,
    BEAT_SUBJECT,
    CHAT_KEPT_LINES,
    CHAT_KEPT_SECONDS,
    CHAT_STREAM,
    RESULT_STREAM,
    SNAPSHOT_PREFIX,
    TOURNAMENT_STREAM,
    checkpoints_in,
    deltas_in,
    live,
    stream_of,
)
from kahvehane.messaging.bus import Bus

OLDEST_SERVER = (2, 15)
SITE_STREAM = "SITE"
"""Holds the site's id, and the fingerprints of its keys."""
_EVERYTHING_LIVE = RePublish(src=">", dest=live(">"))


def require_current_server(bus: Bus) -> None:
    """Servers before 2.11 ignore the header that makes one compare-and-set cover a table's two subjects."""
    server = bus.connection.connected_server_version
    if (server.major, server.minor) < OLDEST_SERVER:
        raise BadSetting(
            f"Kahvehane needs nats-server {'.'.join(map(str, OLDEST_SERVER))} or later, "
            f"and this is {server.major}.{server.minor}.{server.patch}"
        )


def _compression_for(copies: int) -> StoreCompression:
    """A commit is much like the one before it, so compression pays. But a cluster cannot have it.

    A node of nats-server 2.15 cuts its streams back as it starts, and can damage a compressed one for good.
    """
    return StoreCompression.S2 if copies == 1 else StoreCompression.NONE


async def update_shard(bus: Bus, shard: int) -> None:
    """A stream that an earlier release made has only the subjects of checkpoints, and is compressed."""
    config = (await bus.jetstream.stream_info(stream_of(shard))).config
    compression = _compression_for(config.num_replicas or 1)
    if config.compression != compression or deltas_in(shard) not in (config.subjects or ()):
        config.subjects = [checkpoints_in(shard), deltas_in(shard)]
        config.republish = _EVERYTHING_LIVE
        config.compression = compression
        await bus.jetstream.update_stream(config)


async def copies_kept(bus: Bus) -> int | None:
    if stream_of(0) not in await stream_names(bus):
        return None
    return (await bus.jetstream.stream_info(stream_of(0))).config.num_replicas


def _results_config() -> StreamConfig:
    return StreamConfig(name=RESULT_STREAM, subjects=["result.>"], deny_delete=True)


async def restart_results(bus: Bus, first_sequence: int) -> None:
    """Replace the results stream with an empty one."""
    copies = await copies_kept(bus)
    await bus.jetstream.delete_stream(RESULT_STREAM)
    await bus.jetstream.add_stream(
        _results_config(), num_replicas=copies, republish=_EVERYTHING_LIVE, first_seq=first_sequence
    )


async def provide_streams(bus: Bus, shards: int, copies: int = 1) -> list[str]:
    """Make those that are missing, and return their names. One that exists is never changed.

    `copies` is for a new site. Later streams get as many as its first, whoever forgets to say so.
    """
    require_current_server(bus)
    copies = await copies_kept(bus) or copies
    wanted = [
        *(
            StreamConfig(
                name=stream_of(n),
                subjects=[checkpoints_in(n), deltas_in(n)],
                deny_delete=True,
                compression=_compression_for(copies),
            )
            for n in range(shards)
        ),
        _results_config(),
        StreamConfig(name=TOURNAMENT_STREAM, subjects=["tournament.>"], deny_delete=True, deny_purge=True),
        StreamConfig(
            name=CHAT_STREAM,
            subjects=["chat.>"],
            max_age=CHAT_KEPT_SECONDS,
            max_msgs_per_subject=CHAT_KEPT_LINES,
        ),
        StreamConfig(name=SITE_STREAM, subjects=["site.>"], max_msgs_per_subject=1),
        StreamConfig(name=BEAT_STREAM, subjects=[BEAT_SUBJECT], max_msgs=1),  # last: services wait for it
    ]
    existing = await stream_names(bus)
    existing += [name.removeprefix(SNAPSHOT_PREFIX) for name in existing]
    missing = {config.name: config for config in wanted if config.name and config.name not in existing}
    for config in missing.values():
        await bus.jetstream.add_stream(config, num_replicas=copies, republish=_EVERYTHING_LIVE)
    return list(missing)
