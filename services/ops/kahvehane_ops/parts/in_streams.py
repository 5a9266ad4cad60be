"""What the streams hold of the site's identity. Every service may read it."""

from contextlib import suppress

from msgspec import Struct, json

from kahvehane.log.provision import SITE_STREAM
from kahvehane.log.shards import stream_names
from kahvehane.log.streams import SNAPSHOT_PREFIX, Conflict, read_last, write_after
from kahvehane.messaging.bus import Bus

_SUBJECT = "site.id"


class StreamsIdentity(Struct, frozen=True):
    id: str
    checkpoint: int = 0


async def read_site_message(bus: Bus, subject: str) -> bytes | None:
    if SITE_STREAM not in await stream_names(bus):
        return None
    stored = await read_last(bus, SITE_STREAM, subject)
    return stored.data if stored else None


async def write_site_message(bus: Bus, subject: str, data: bytes) -> None:
    stored = await read_last(bus, SITE_STREAM, subject)
    if not stored or stored.data != data:
        with suppress(Conflict):  # another replica, or another command, did the same
            await write_after(bus, subject, stored.seq if stored else 0, data)


async def identity_in_streams(bus: Bus) -> StreamsIdentity | None:
    data = await read_site_message(bus, _SUBJECT)
    return json.decode(data, type=StreamsIdentity) if data else None


async def mark_streams(bus: Bus, identity: StreamsIdentity) -> None:
    """The services wait for this."""
    await write_site_message(bus, _SUBJECT, json.encode(identity))


async def stream_ends(bus: Bus) -> dict[str, int]:
    """Each stream's last sequence. One that is being made again is listed as its snapshot only."""
    names = await stream_names(bus)
    return {
        name: (await bus.jetstream.stream_info(name)).state.last_seq
        for name in names
        if SNAPSHOT_PREFIX + name not in names
    }
