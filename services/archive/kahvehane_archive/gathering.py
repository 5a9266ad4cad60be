"""Reading ended tables out of a shard's stream, in which their commits are interleaved."""

from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing

from kahvehane.log.pull import scan
from kahvehane.log.streams import stream_of, table_at
from kahvehane.messaging.bus import Bus
from kahvehane_archive.locks import Lease

FILE_BYTES = 32 * 1024 * 1024
"""As JetStream holds them, before compression."""


async def whole_tables(
    bus: Bus, shard: int, kind: str, heads: Mapping[str, int], lease: Lease
) -> AsyncIterator[dict[str, list[bytes]]]:
    """A file's worth at a time, in one pass. `heads` has the sequence of each table's last commit.

    No scan stays open in between, because the caller may wait for an audit for longer than a scan lasts.
    """
    last = max(heads.values())
    gathering = defaultdict(list)
    reached = 0
    size = FILE_BYTES
    while size >= FILE_BYTES and reached < last:
        whole = {}
        size = 0
        async with aclosing(scan(bus, stream_of(shard), f"*.{shard}.*.{kind}.*", reached)) as batches:
            async for batch in batches:
                await lease.renew()
                for message in batch:
                    table = table_at(message.subject)
                    reached = message.metadata.sequence.stream
                    if reached <= heads.get(table, 0):
                        gathering[table].append(message.data)
                    if reached == heads.get(table):
                        whole[table] = gathering.pop(table)
                        size += sum(map(len, whole[table]))
                if size >= FILE_BYTES or reached >= last:
                    break
        yield whole
