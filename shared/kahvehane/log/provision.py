"""Making the streams. Only administration may: a service can neither make, reshape nor delete one."""

from nats.js.api import RePublish, StoreCompression, StreamConfig

from kahvehane.bus import Bus
from kahvehane.log.shards import shards_among, stream_names
from kahvehane.log.streams import (
    BEAT_STREAM,
    BEAT_SUBJECT,
    CHAT_KEPT_LINES,
    CHAT_KEPT_SECONDS,
    CHAT_STREAM,
    RESULT_STREAM,
    TOURNAMENT_STREAM,
    live,
    stream_of,
)
from kahvehane.runtime.settings import BadSetting

SOUND_REPLICAS_FROM = (2, 10, 23)
SITE_STREAM = "SITE"
"""Holds the site's id, and the fingerprints of its keys."""


def require_sound_replicas(version: tuple[int, ...]) -> None:
    found = ".".join(map(str, version))
    if version < SOUND_REPLICAS_FROM:
        raise BadSetting(
            f"replicated streams need nats-server 2.10.23 or later, and this is {found}: "
            "earlier ones can let two writers win a race, or lose a stream in a crash"
        )


async def copies_kept(bus: Bus) -> int | None:
    if stream_of(0) not in await stream_names(bus):
        return None
    return (await bus.jetstream.stream_info(stream_of(0))).config.num_replicas


async def provide_streams(bus: Bus, shards: int, copies: int = 1) -> list[str]:
    """Make those that are missing, and return their names. One that exists is never changed.

    `copies` is for a new site. Later streams get as many as its first, whoever forgets to say so.
    """
    wanted = [
        *(
            StreamConfig(
                name=stream_of(n),
                subjects=[f"table.{n}.>"],
                deny_delete=True,
                compression=StoreCompression.S2,  # a snapshot is much like the one before it
            )
            for n in range(shards)
        ),
        StreamConfig(name=RESULT_STREAM, subjects=["result.>"], deny_delete=True, deny_purge=True),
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
    existing += map(stream_of, shards_among(existing))
    missing = {config.name: config for config in wanted if config.name and config.name not in existing}
    if missing:
        copies = await copies_kept(bus) or copies
    if copies > 1:
        server = bus.connection.connected_server_version
        require_sound_replicas((server.major, server.minor, server.patch))
    for config in missing.values():
        assert config.subjects
        config.republish = RePublish(src=config.subjects[0], dest=live(config.subjects[0]))
        await bus.jetstream.add_stream(config, num_replicas=copies)
    return list(missing)
