"""Auditing every tournament's log, with its results held to the records of its tables."""

from collections import defaultdict
from collections.abc import AsyncIterator, Set

from msgspec import json

from kahvehane.config import installed
from kahvehane.log.commit import NewerFormat, tagged
from kahvehane.log.pull import scan
from kahvehane.log.shards import stream_names
from kahvehane.log.streams import TOURNAMENT_STREAM
from kahvehane.log.tables import Archive, TableLog
from kahvehane.log.tournaments import EVERY_TOURNAMENT, read_commit
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.outage import is_outage
from kahvehane.records.table import record_of
from kahvehane.records.tournament import TournamentCommit
from kahvehane.table.ids import TableId
from kahvehane_audit.faults import Fault
from kahvehane_audit.tournaments import check_commits


async def faults_in_tournaments(
    bus: Bus, archive: Archive, forgotten: Set[str] = frozenset()
) -> AsyncIterator[tuple[str, str]]:
    """Each with its tournament's id. The result of a `forgotten` table is taken as it stands."""
    log = TableLog(bus, archive)
    stored = defaultdict(list)
    if TOURNAMENT_STREAM in await stream_names(bus):
        async for batch in scan(bus, TOURNAMENT_STREAM, EVERY_TOURNAMENT):
            for message in batch:
                stored[message.subject.partition(".")[2]].append(message.data)
    for tournament_id, messages in stored.items():
        try:
            commits = [
                TournamentCommit(each.version, each.at, each.events) for each in map(read_commit, messages)
            ]
            tournament = check_commits(commits, {})
            played = [match for match in tournament.matches.values() if match.result and match.result.record]
            tables = set(map(tournament.table_of, played)) - forgotten
            check_commits(commits, {table: await _record_of(log, table) for table in sorted(tables)})
        except Exception as fault:
            if is_outage(fault) or isinstance(fault, NewerFormat):
                raise
            yield tournament_id, str(fault) or repr(fault)


async def _record_of(log: TableLog, table: str) -> bytes:
    table_id = TableId.parse(table)
    commits = [commit async for commit in log.history(table_id)]
    if not any(tagged(commit, {"revealed"}) for commit in commits):
        raise Fault("result", f"its table {table} has not ended")
    return json.encode(record_of(installed.game(table_id.game), commits))
