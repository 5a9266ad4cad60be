"""Making again what follows from the log, for a site whose log is not the one that it last followed."""

from msgspec import json
from msgspec.structs import replace

from kahvehane.config import installed
from kahvehane.log.consumer import Handler, checkpoints_only
from kahvehane.log.playtime import Heartbeat, PlayTime, wall_time
from kahvehane.log.snapshot import checkpoint_of
from kahvehane.log.streams import BEAT_STREAM, BEAT_SUBJECT, read_last, write_after
from kahvehane.log.tables import TableLog
from kahvehane.table.draft import Draft
from kahvehane.table.events import Restored
from kahvehane.table.ids import TableId
from kahvehane.table.timing import Moment
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.result_index import adopt_results
from kahvehane_archive.result_stream import continue_archived_results
from kahvehane_clock.wakeups import Wakeups
from kahvehane_lobby.tables.states import TableStates
from kahvehane_ops.instance import Instance
from kahvehane_projections.rebuild import Progress, ShadowProjections, rebuild


async def rebuild_projections(
    instance: Instance, archive: ArchiveReader, progress: Progress, *others: Handler
) -> ShadowProjections:
    """And the lobby's list of open tables."""
    settings, bus = instance
    async with instance.schema("lobby") as lobby, TableStates(lobby).rebuilding() as table_states:
        return await rebuild(settings.database_url, bus, archive, progress, table_states, *others)


async def derive(instance: Instance, archive: ArchiveReader, progress: Progress) -> None:
    """Projections, timers and the list of open tables. The results stream is first joined to the archive."""
    await adopt_results(archive, instance.bus, accept_loss=True)
    await continue_archived_results(instance.bus, archive)
    async with instance.schema("clock") as clock:
        await clock.rows("DELETE FROM wakeups")
        await archive.index.rows("UPDATE tables SET unpurged_until = NULL WHERE unpurged_until IS NOT NULL")
        wakeups = Wakeups(clock, instance.bus, PlayTime(instance.bus))
        await rebuild_projections(instance, archive, progress, checkpoints_only(wakeups.note))


async def resume_tables(instance: Instance, archive: ArchiveReader, beat: Heartbeat) -> int:
    """Mark the unfinished tables as restored, and let play time go on from `beat`. Returns how many."""
    bus = instance.bus
    log = TableLog(bus, archive)
    async with instance.schema("clock") as clock:
        waiting = await clock.column("SELECT table_id FROM wakeups WHERE due IS NOT NULL")
    marked = 0
    for table in map(TableId.parse, waiting):
        now = beat.moment(table.clock)
        if (last := await _mark(log, table, now.stopped)) is not None:
            marked += 1
            beat = replace(beat, time=beat.time + max(0, last - now.time))  # it was copied after the beat
    stored = await read_last(bus, BEAT_STREAM, BEAT_SUBJECT)
    await write_after(
        bus, BEAT_SUBJECT, stored.seq if stored else 0, json.encode(replace(beat, at=wall_time()))
    )
    return marked


async def _mark(log: TableLog, table: TableId, stopped: int) -> int | None:
    """Returns the table's play time, unless it has ended."""
    if not (head := await log.head(table)):
        return None  # it has a result, and its ending is lost
    game = installed.game(table.game)
    last = head.commit
    snapshot = await log.snapshot_at(game, last)
    if snapshot.table.outcome:
        return None
    draft = Draft(game, snapshot.table, snapshot.state, Moment(last.time, stopped))
    draft.add([Restored()])
    await log.append(
        table, checkpoint_of(draft, last.version + 1, wall_time(), snapshot.receipts), head.sequence
    )
    return last.time
