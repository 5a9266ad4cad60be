"""Dropping archived tables from JetStream. No service's NATS user may do it."""

from collections.abc import Mapping

from kahvehane.log.streams import commits_in, commits_of, stream_api, stream_of, table_at
from kahvehane.messaging.bus import Bus
from kahvehane.table.ids import TableId

_TIMEOUT = 30


async def tables_in(bus: Bus, shard: int) -> list[str]:
    """Those that have a commit in the shard's stream."""
    return list(dict.fromkeys(map(table_at, await subjects_in(bus, stream_of(shard), commits_in(shard)))))


async def subjects_in(bus: Bus, stream: str, pattern: str) -> list[str]:
    """Those that match the pattern, and have a message in the stream."""
    subjects: list[str] = []
    while True:
        question = {"subjects_filter": pattern, "offset": len(subjects)}
        answer = await stream_api(bus, f"INFO.{stream}", question, _TIMEOUT)
        page = answer["state"].get("subjects", {})
        subjects += page
        if not page or len(subjects) >= answer.get("total", 0):
            return subjects


async def purge(bus: Bus, last_sequences: Mapping[str, int]) -> None:
    """Each table's commits up to this sequence. One that came later stays."""
    jetstream = bus.connection.jetstream(timeout=_TIMEOUT)
    for name, last in sorted(last_sequences.items(), key=lambda item: item[1]):
        table = TableId.parse(name)
        await jetstream.purge_stream(stream_of(table.shard), seq=last + 1, subject=commits_of(table))
