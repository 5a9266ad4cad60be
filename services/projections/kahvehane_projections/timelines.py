"""A table's timeline, read from the log for a moderator."""

from msgspec.structs import replace

from kahvehane.contracts.timelines import Timeline
from kahvehane.log.playtime import PlayTime, wall_time
from kahvehane.log.tables import Archive, TableLog
from kahvehane.messaging.bus import Bus
from kahvehane.records.timeline import timeline_of
from kahvehane.table.ids import TableId, no_such_table

MAX_ENTRIES = 3000  # they fit in one message


async def read_timeline(bus: Bus, archive: Archive, table: str) -> Timeline:
    table_id = TableId.parse(table)
    log = TableLog(bus, archive)
    if not await log.head(table_id):
        raise no_such_table()
    commits = [commit async for commit in log.history(table_id)]
    playtime = PlayTime(bus)
    await playtime.catch_up()
    return timeline_of(commits, playtime.now(table_id.clock).stopped, wall_time())


async def read_end_of_timeline(bus: Bus, archive: Archive, table: str) -> Timeline:
    whole = await read_timeline(bus, archive, table)
    left_out = max(0, len(whole.entries) - MAX_ENTRIES)
    return replace(whole, entries=whole.entries[left_out:], left_out=left_out)
