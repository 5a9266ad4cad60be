"""Making a stream again, with the same messages, sequences and consumers, so that it can be purged.

Earlier releases made streams that deny purges, and NATS lets no update take that back. So the stream is
frozen, its snapshot is put in a second stream, and it is deleted and restored. Clocks stop meanwhile. Each
step can be told from what exists, so a later run finishes one that was killed.
"""

from typing import Any

from msgspec import json
from nats.js.api import StreamConfig

from kahvehane.log.shards import stream_names
from kahvehane.log.streams import (
    SNAPSHOT_PREFIX,
    checked_answer,
    read_last,
    read_next,
    stream_api,
    write_after,
)
from kahvehane.messaging.bus import Bus, Unavailable

_TIMEOUT = 60


async def needs_remaking(bus: Bus, stream: str) -> bool:
    is_under_way = SNAPSHOT_PREFIX + stream in await stream_names(bus)
    return is_under_way or bool((await stream_api(bus, f"INFO.{stream}"))["config"]["deny_purge"])


async def make_purgeable(bus: Bus, stream: str, subjects: str) -> None:
    """`subjects` is the pattern that the stream takes. Only one process may call it at a time."""
    if not await needs_remaking(bus, stream):
        return
    holder = SNAPSHOT_PREFIX + stream
    existing = await stream_names(bus)
    config = (await stream_api(bus, f"INFO.{stream}"))["config"] if stream in existing else None
    if config and config["deny_purge"]:
        frozen = config | {"subjects": [subjects.replace(">", "frozen")]}
        await stream_api(bus, f"UPDATE.{stream}", frozen)
        if holder in existing:
            await stream_api(bus, f"DELETE.{holder}")
        await _save_snapshot(bus, stream, holder, config["num_replicas"])
    saved = await read_last(bus, holder, f"snapshot.{stream}.end")
    if not saved:
        raise Unavailable(f"{holder} has no whole snapshot")
    description = json.decode(saved.data)
    if config and (config["deny_purge"] or not await _is_whole(bus, stream, description)):
        await stream_api(bus, f"DELETE.{stream}")
        config = None
    if not config:
        await _restore_snapshot(bus, stream, holder, description)
    if not await _is_whole(bus, stream, description):
        raise Unavailable(f"{stream} was not restored whole; {holder} still holds it")
    config = (await stream_api(bus, f"INFO.{stream}"))["config"]
    await stream_api(bus, f"UPDATE.{stream}", config | {"subjects": [subjects]})
    await stream_api(bus, f"DELETE.{holder}")


async def _save_snapshot(bus: Bus, stream: str, holder: str, copies: int) -> None:
    subjects = [f"snapshot.{stream}.*"]
    await bus.jetstream.add_stream(StreamConfig(name=holder, subjects=subjects, num_replicas=copies))
    inbox = bus.connection.new_inbox()
    chunks = await bus.connection.subscribe(inbox)
    try:
        description = await stream_api(bus, f"SNAPSHOT.{stream}", {"deliver_subject": inbox})
        sequence = 0
        while (chunk := await chunks.next_msg(_TIMEOUT)).data:
            sequence = await write_after(bus, f"snapshot.{stream}.chunk", sequence, chunk.data)
            if chunk.reply:
                await bus.publish(chunk.reply, b"")
    finally:
        await chunks.unsubscribe()
    if (status := (chunk.headers or {}).get("Status", "204")) != "204":
        raise Unavailable(f"the snapshot of {stream} broke off with status {status}")
    await write_after(bus, f"snapshot.{stream}.end", 0, json.encode(description))


async def _restore_snapshot(bus: Bus, stream: str, holder: str, description: dict[str, Any]) -> None:
    request = {"config": description["config"] | {"deny_purge": False}, "state": description["state"]}
    subject = (await stream_api(bus, f"RESTORE.{stream}", request))["deliver_subject"]
    sequence = 0
    while chunk := await read_next(bus, holder, f"snapshot.{stream}.chunk", sequence):
        sequence = chunk.seq
        if complaint := (await bus.connection.request(subject, chunk.data, _TIMEOUT)).data:
            raise Unavailable(f"restoring {stream}: {complaint.decode()}")
    checked_answer(f"restoring {stream}", (await bus.connection.request(subject, b"", 10 * _TIMEOUT)).data)


async def _is_whole(bus: Bus, stream: str, description: dict[str, Any]) -> bool:
    """A stream that was opened again may have more."""
    state = (await stream_api(bus, f"INFO.{stream}"))["state"]
    return all(state[key] >= description["state"][key] for key in ("messages", "last_seq"))
